/* flags: -std=c89 -pedantic-errors */
long long wide;                             /* error: 'long long' before C99 */
_Bool flag;                                 /* error: '_Bool' before C99 */
enum { LAST, };                             /* error: comma at the end */
struct flexible { int n, tail[]; };         /* error: flexible array members */
struct empty {};                            /* error: without named members */
int none[0];                                /* error: size zero */
int designated[2] = {[1] = 1};              /* error: designated initializers */
__extension__ long long allowed[2] = {[1] = 1LL};
__extension__ __extension__ struct repeated { __extension__ __extension__ long long member; };
;                                           /* error: extra ';' */

void use(int n, void *p, void (*f)(void)) {
	int varying[n];                         /* error: variable length arrays */
	int computed[1] = {n};                  /* error: not constant */
	p = f;                                  /* error: function pointer and 'void *' */
	p++;                                    /* error: GNU extension */
	n = n ?: 1;                             /* error: middle operand */
	n = ({ 1; });                           /* error: statement expressions */
	int late;                               /* error: declarations after statements */
	switch (n) { case 1 ... 2:; }           /* error: case ranges */
	for (int i;;) {}                        /* error: needs C99 */
}
