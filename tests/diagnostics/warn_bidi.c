// Each comment holds Unicode directional formatting characters.
int unpairedOverride; /* ‮ */ // warning: unpaired bidirectional control character U+202E
int closedInOtherComment; /* ⁦ */ /* ⁩ */ // warning: U+2066
int pairedOverride; /* ‮ ‬ */
int closedByIsolate; /* ⁦ ‮ ⁩ */
