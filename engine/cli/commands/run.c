#include "cli/analysis.h"
#include "cli/gate.h"
#include "cli/tensors.h"

#include <stdio.h>

// What we cannot compute says nothing about the kernel.
static int status_of(Cli *cli, const cJSON *report) {
    const cJSON *values = json_get(report, "values"), *run = json_get(report, "run");
    if (!cJSON_IsTrue(json_get(values, "is_complete"))) {
        const char *cause = values ? cli_string(cli, run, "stop_cause")
                            : run
                                ? cli_string(cli, run, "unchecked")
                                : cli_string(cli, json_first_child(json_get(report, "findings")), "message");
        fprintf(stderr, "pipescope: %s, so no output was written or compared%s%s\n",
                values ? "the kernel did not run to its end" : "no kernel was run", *cause ? ": " : "",
                cause);
        return values && !same_word(cli_string(cli, run, "outcome"), "unsupported") ? EXIT_GATE_TRIPPED
                                                                                    : EXIT_BAD_INPUT;
    }
    cli_write_outputs(cli);
    int status = EXIT_ANALYSED;
    JSON_EACH (check, json_get(values, "expected")) {
        if (cli_number(check, "wrong") == 0)
            continue;
        fprintf(stderr, "pipescope: %s differs from %s in %s of %s elements\n",
                cli_string(cli, check, "name"), cli_string(cli, check, "file"),
                cli_count(cli, check, "wrong"), cli_count(cli, check, "elements"));
        status = EXIT_GATE_TRIPPED;
    }
    return status;
}

static int run(Cli *cli) {
    Gate *gate = gate_on_findings(cli);
    Json request = cli_analyze_request(cli, cli->operands, "main");
    TensorOptions outputs = cli_tensor_options(cli, "--output");
    LIST_EACH (output, outputs) {
        if (same_word(output->file, "-"))
            fail(cli->arena, "--output needs a file, since the report is printed");
        cli_check_output(cli, output->file);
    }
    if (gate)
        gate_deepen_checks(gate, request);
    Report report = cli_analyze(cli, request);
    if (cli_option(cli, "--json"))
        puts(report.text);
    else
        cli_print_sections(cli, report.tree, true);
    fflush(stdout);
    int status = status_of(cli, report.tree);
    if (!gate)
        return status;
    gate_judge(gate, NULL, report.tree);
    int of_gate = gate_close(gate);
    return status ? status : of_gate;
}

static const Option OPTIONS[] = {
    {"--output", "NAME=FILE", "write a buffer, as .npy or else as raw bytes; may be repeated"},
    {"--json", NULL, "print the report as JSON"},
    FAIL_ON_OPTION,
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "FILE... [OPTIONS]",
    .summary = "Compute a kernel's outputs from real inputs, and compare them with a reference.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples =
        "  pipescope run custom_opp.run --input x=x.npy --input y=y.npy --output z=z.npy\n"
        "  pipescope run add.o --launch add.launch.json --input x=input_x.bin --input y=input_y.bin \\\n"
        "      --expect z=float16:golden.bin --rtol 1e-3 --atol 1e-5\n"
        "  pipescope run custom_opp.run --input x=float16:8x2048 --seed 7 --output y=y.npy\n",
    .run = run,
};
