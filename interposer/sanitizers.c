/* ASan ends an app in which any library is loaded before its runtime. The shim replaces nothing
 * that ASan intercepts, so that check can go. An app's own default options still come first. */
#include "interposer/intercept.h"

GT_EXPORT const char *gt_asan_options(void) __asm__("__asan_default_options");

__attribute__((no_sanitize_address)) const char *gt_asan_options(void)
{
    return "verify_asan_link_order=0";
}
