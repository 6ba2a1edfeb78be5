/* Symbol lookup, on both sides of the shim. */
#include "interposer/lookup.h"

#include "interposer/gles/glx.h"
#include "interposer/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

typedef void *(*dlsym_entry)(void *handle, const char *name);

static dlsym_entry libc_dlsym(void)
{
    static _Atomic(dlsym_entry) found;
    /* Every architecture has the first version since glibc 2.34; the others are older baselines. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"};
    for (size_t i = 0; !found && i < GT_COUNT(versions); i++)
        found = (dlsym_entry)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return found;
}

/* glibc takes the caller from the return address, so this must not become a jump. */
static void *look_up(void *handle, const char *name)
{
    void *volatile symbol = libc_dlsym()(handle, name);
    return symbol;
}

/* The dlsym that the app would have had without us: libc's, or another shim's. */
static dlsym_entry next_dlsym(void)
{
    static _Atomic(dlsym_entry) found;
    if (!found)
        found = (dlsym_entry)look_up(RTLD_NEXT, "dlsym");
    return found;
}

static struct link_map *module_of(const void *address)
{
    Dl_info info;
    struct link_map *module = NULL;
    return dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

static bool is_ours(const void *symbol)
{
    return module_of(symbol) == module_of(gt_drivers);
}

/* We keep pointers into the library, so a dlclose must not unmap it. */
static void pin_library_of(const void *symbol)
{
    Dl_info info;
    if (dladdr(symbol, &info) && !dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
}

void *gt_find_in_loaded(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = handle ? look_up(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return symbol && !is_ours(symbol) ? symbol : NULL;
}

/* Whether a library offers a whole API, rather than a few functions that go by its names. */
static bool provides(const struct link_map *module, gt_api api)
{
    static const char *const marks[GT_API_COUNT][2] = {
        [GT_API_EGL] = {"eglQueryContext", "eglWaitNative"},
        [GT_API_GLES] = {"glLineWidth", "glIsTexture"},
        [GT_API_OPENCL] = {"clRetainSampler", "clGetMemObjectInfo"}};
    bool has_all = module && module->l_name[0] && marks[api][0];
    for (size_t i = 0; has_all && i < GT_COUNT(marks[api]); i++)
        has_all = module_of(gt_find_in_loaded(module->l_name, marks[api][i])) == module;
    return has_all;
}

/* RTLD_NEXT cannot see the libraries of a plugin that was opened RTLD_LOCAL. */
static void *find_in_usual_libraries(const char *name)
{
    static const char *const libraries[] = {
        "libGLESv2.so.2", "libEGL.so.1", "libOpenCL.so.1", "libGL.so.1",        "libOpenGL.so.0",
        "libGLESv2.so",   "libEGL.so",   "libOpenCL.so",   "libGLESv1_CM.so.1", "libGLX.so.0"};
    void *symbol = NULL;
    for (size_t i = 0; !symbol && i < GT_COUNT(libraries); i++)
        symbol = gt_find_in_loaded(libraries[i], name);
    return symbol;
}

void *gt_find_next(const char *name)
{
    int saved_errno = errno;
    void *symbol = look_up(RTLD_NEXT, name);
    if (!symbol)
        symbol = find_in_usual_libraries(name);
    if (symbol)
        pin_library_of(symbol);
    dlerror();
    errno = saved_errno;
    return symbol;
}

static gt_entry resolve(gt_function_id function)
{
    int saved_errno = errno;
    gt_driver *linked = &gt_drivers[GT_ROUTE_LINKED];
    const char *name = gt_functions[function].name;
    void *symbol = look_up(RTLD_NEXT, name);
    if (!symbol)
        symbol = (void *)gt_drivers[GT_ROUTE_FOUND].entries[function];
    if (!symbol)
        symbol = find_in_usual_libraries(name);
    if (symbol)
        pin_library_of(symbol);
    if (!symbol && gt_functions[function].api != GT_API_OPENCL &&
        function != GT_FN_eglGetProcAddress && gt_driver_entry(linked, GT_FN_eglGetProcAddress))
        symbol = GT_CALL(linked, eglGetProcAddress)(name);
    dlerror();
    errno = saved_errno;
    return symbol && !is_ours(symbol) ? (gt_entry)symbol : NULL;
}

gt_driver gt_drivers[GT_ROUTE_COUNT] = {{.resolve = resolve}, {.resolve = resolve}};

/* Our export, if that leads to `real`. It is then equal to the address that linking gives. */
static void *export_leading_to(const char *name, const void *real)
{
    void *handle = look_up(RTLD_NEXT, name) == real
                       ? dlopen(module_of(gt_drivers)->l_name, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    return handle ? look_up(handle, name) : NULL;
}

void *gt_substitute(const char *name, void *real)
{
    gt_function_id function = gt_function_find(name);
    if (!real || function == GT_FN_COUNT || !gt_wrappers[function] || is_ours(real))
        return real;
    /* Some apps ask again before every call, and the dynamic linker is slow. */
    static _Atomic(void *) exports[GT_FN_COUNT];
    if (gt_drivers[GT_ROUTE_FOUND].entries[function] == (gt_entry)real)
        return (void *)gt_wrappers[function];
    if (exports[function] && gt_drivers[GT_ROUTE_LINKED].entries[function] == (gt_entry)real)
        return exports[function];
    pin_library_of(real);
    void *export = export_leading_to(name, real);
    dlerror();
    gt_drivers[export ? GT_ROUTE_LINKED : GT_ROUTE_FOUND].entries[function] = (gt_entry)real;
    if (export)
        exports[function] = export;
    return export ? export : (void *)gt_wrappers[function];
}

static _Thread_local struct link_map *dlsym_caller;

/* RTLD_DEFAULT will not do: since we are linked symbolically, it would start with ourselves. */
static void *global_scope(void)
{
    static _Atomic(void *) handle;
    if (!handle)
        handle = dlopen(NULL, RTLD_LAZY);
    return handle;
}

/* A search of the global scope finds our export even where it would have found nothing, or one of
 * the caller's own libraries. */
static void *look_past_us(void *handle, void *ours, const char *name, gt_api api)
{
    void *symbol = look_up(RTLD_NEXT, name);
    if (!symbol && handle == RTLD_DEFAULT && dlsym_caller && dlsym_caller->l_name[0]) {
        symbol = gt_find_in_loaded(dlsym_caller->l_name, name);
        ours = provides(module_of(symbol), api) ? ours : symbol;
    }
    if (!symbol)
        return look_up(RTLD_NEXT, name);
    dlerror();
    return ours;
}

static void *dlsym_of_api(void *handle, const char *name)
{
    bool is_glx = gt_is_glx_lookup(name);
    gt_api api = is_glx ? GT_API_GLES : gt_functions[gt_function_find(name)].api;
    void *scope = handle == RTLD_DEFAULT || handle == RTLD_NEXT ? global_scope() : handle;
    void *symbol = look_up(scope, name);
    if (!symbol)
        return NULL;
    if (is_ours(symbol))
        return look_past_us(handle, symbol, name, api);
    if (is_glx) {
        pin_library_of(symbol);
        return gt_substitute_glx_lookup(next_dlsym()(scope, name));
    }
    /* The same names are in vendors' libraries, where loaders look, and may be in any plugin. */
    bool is_entry = provides(module_of(symbol), api) && !provides(dlsym_caller, api);
    symbol = next_dlsym()(scope, name);
    return is_entry ? gt_substitute(name, symbol) : symbol;
}

static void *dlsym_keeping_errno(void *handle, const char *name)
{
    int saved_errno = errno;
    void *symbol = dlsym_of_api(handle, name);
    errno = saved_errno;
    return symbol;
}

/* A sanitizer's runtime looks up the C library's functions while it cannot yet serve calls to them,
 * so their names must be told from a graphics API's without even strcmp. */
static bool may_be_graphics(const char *name)
{
    static const char *const prefixes[] = {"gl", "egl", "cl", "vk_icd", "__egl_", "__glx_"};
    for (size_t i = 0; name && i < GT_COUNT(prefixes); i++) {
        size_t length = 0;
        while (prefixes[i][length] && prefixes[i][length] == name[length])
            length++;
        if (!prefixes[i][length] && name[length] >= 'A' && name[length] <= 'Z')
            return true;
    }
    return false;
}

void *gt_dlsym_target(void *handle, const char *name, void *caller)
{
    bool is_in_driver = gt_this_thread && gt_this_thread->is_busy;
    bool is_api =
        may_be_graphics(name) && (gt_function_find(name) != GT_FN_COUNT || gt_is_glx_lookup(name));
    if (may_be_graphics(name) && !is_api && !is_in_driver)
        gt_note_lookup(name);
    /* A later shim that takes us for the real dlsym must not be sent back to itself. */
    if (next_dlsym() != libc_dlsym() && module_of(caller) == module_of((void *)next_dlsym()))
        return (void *)libc_dlsym();
    if (!is_api || is_in_driver)
        return (void *)next_dlsym();
    dlsym_caller = module_of(caller);
    /* From a library, RTLD_NEXT is another shim that wants its successor. From the program, it is a
     * search of the global scope, unless the program has the name itself. */
    if (handle == RTLD_NEXT &&
        (!dlsym_caller || dlsym_caller->l_name[0] || !is_ours(look_up(global_scope(), name))))
        return (void *)next_dlsym();
    return (void *)dlsym_keeping_errno;
}
