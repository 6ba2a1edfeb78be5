/* gputrace experiments */
#include "analyzer/report/page.h"
#include "cli/cli.h"

#include <stdio.h>

static void list_type(const gt_pass_type *type, json_t *list)
{
    char form[64], lead[80];
    snprintf(form, sizeof form, "%s%s%s", type->name, type->value_name ? "=" : "",
             type->value_name ? type->value_name : "");
    snprintf(lead, sizeof lead, "  %-22s %c ", form, type->keeps_output ? '=' : ' ');
    gt_page page = gt_page_of(stdout);
    if (list)
        json_array_append_new(list, json_pack("{ss ss? ss sb ss}", "name", type->name, "value",
                                              type->value_name, "stage", gt_stage_name(type->stage),
                                              "keeps_output", type->keeps_output, "summary",
                                              type->summary));
    else
        gt_page_print(&page, GT_STYLE_PLAIN, lead, "%s", type->summary);
}

static int run(const gt_arguments *arguments)
{
    json_t *list = gt_option_value(arguments, "json") ? json_array() : NULL;
    for (gt_stage stage = 0; stage < GT_STAGE_COUNT; stage++) {
        bool is_first = true;
        for (size_t i = 0; i < gt_pass_type_count; i++) {
            if (gt_pass_types[i]->stage != stage)
                continue;
            if (is_first && !list)
                puts(gt_stage_name(stage));
            is_first = false;
            list_type(gt_pass_types[i], list);
        }
    }
    if (list)
        gt_cli_print_json(json_pack("{si so}", "schema", GT_JSON_SCHEMA, "experiments", list));
    else
        puts("\n= keeps every pixel and result");
    return GT_EXIT_OK;
}

const gt_command gt_command_experiments = {
    .name = "experiments",
    .operands = "",
    .summary = "list the experiments that --apply takes",
    .example = "gputrace experiments",
    .options = {GT_OPTION_JSON},
    .run = run,
};
