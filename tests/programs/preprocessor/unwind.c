// <unwind.h> declares libgcc's unwinder, which can unwind the frames that zcc generates.
#include <unwind.h>

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *frame_count) {
    *(int *)frame_count += _Unwind_GetIP(context) != 0;
    return _URC_NO_REASON;
}

int main(void) {
    int frame_count = 0;
    return _Unwind_Backtrace(count_frame, &frame_count) != _URC_END_OF_STACK || frame_count < 2;
}
