/* The table of passes, and the lists that name them. */
#include "analyzer/pass.h"

#include "analyzer/rewrite/default_textures.h"
#include "analyzer/spool.h"
#include "base/spelling.h"

#include <stdio.h>

#define GT_LISTED(name) extern const gt_pass_type gt_pass_##name;
#include "generated/passes.inc"
#undef GT_LISTED

const gt_pass_type *const gt_pass_types[] = {
#define GT_LISTED(name) &gt_pass_##name,
#include "generated/passes.inc"
};
const size_t gt_pass_type_count = GT_COUNT(gt_pass_types);

static const gt_pass_type *find_type(const char *name, const char *value, gt_error *error)
{
    gt_spelling spelling = {.typed = name};
    for (size_t i = 0; i < gt_pass_type_count; i++) {
        const gt_pass_type *type = gt_pass_types[i];
        gt_spelling_consider(&spelling, type->name);
        if (strcmp(type->name, name) != 0)
            continue;
        if (!value || type->value_name)
            return type;
        gt_error_set(error, "the experiment %s takes no value; leave out \"=%s\"", name, value);
        return NULL;
    }
    if (spelling.best)
        gt_error_set(
            error,
            "there is no experiment \"%s\"; did you mean %s? `gputrace experiments` lists them",
            name, spelling.best);
    else
        gt_error_set(error, "there is no experiment \"%s\"; `gputrace experiments` lists them",
                     name);
    return NULL;
}

static gt_pass *open_pass(gt_pipeline *pipeline, const gt_pass_type *type, const char *value,
                          const gt_scope *scope, gt_error *error)
{
    gt_pass *pass = gt_pass_open(type, value, scope, pipeline->source, error);
    pipeline->source = pass ? &pass->source : NULL;
    return pass;
}

static bool add_pass(gt_pipeline *pipeline, const char *item, size_t length, const gt_scope *scope,
                     gt_source **spool, gt_error *error)
{
    char name[sizeof pipeline->passes[0]->value];
    if (length >= sizeof name || pipeline->count == GT_MAX_PASSES)
        return gt_fail(error, "--apply takes at most %d experiments, of under %zu characters each",
                       GT_MAX_PASSES, sizeof name);
    snprintf(name, sizeof name, "%.*s", (int)length, item);
    char *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    const gt_pass_type *type = find_type(name, value, error);
    if (!type)
        return false;
    if (type->needs_texture_names &&
        !open_pass(pipeline, &gt_default_texture_namer, NULL, NULL, error))
        return false;
    gt_pass *pass = open_pass(pipeline, type, value, scope, error);
    pipeline->passes[pipeline->count++] = pass;
    if (pass && type->survey && !pass->is_surveyed && (*spool || item[length]))
        pipeline->source = *spool = gt_spool_open(pipeline->source, *spool, error);
    return pipeline->source != NULL;
}

bool gt_pipeline_open(gt_pipeline *pipeline, gt_source *input, const char *list,
                      const gt_scope *scope, gt_error *error)
{
    *pipeline = (gt_pipeline){.source = input};
    gt_source *spool = gt_is_spool(input) ? input : NULL;
    for (const char *item = list; item;) {
        size_t length = strcspn(item, ",");
        if (!add_pass(pipeline, item, length, scope, &spool, error)) {
            if (pipeline->source)
                pipeline->source->close(pipeline->source);
            *pipeline = (gt_pipeline){0};
            return false;
        }
        item = item[length] ? item + length + 1 : NULL;
    }
    return true;
}
