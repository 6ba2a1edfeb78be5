"""What is planted in each OpenCL example, and which figure of the report predicts its fix."""

from typing import Optional

from .cases import Case, Prediction, Report, experiment_gain, verdict_gain


def recorded_share(*keys: str) -> Prediction:
    return lambda report: float(sum(report["capture"][key] for key in keys)
                                / report["capture"]["round_ms"])


def tuned_gain(report: Report) -> Optional[float]:
    return next((sweep["in_round"]["gain"] for sweep in report["sweeps"] if sweep["in_round"]),
                None)


def case(name: str, stage: str, predict: Prediction, culprit: str) -> Case:
    return Case(f"cl_{name}", stage, predict, is_device_bound=stage == "kernel", culprit=culprit,
                api="opencl")


OPENCL_CASES = [
    case("kernel", "kernel", verdict_gain, "sum_all"),
    case("work_group", "kernel", tuned_gain, "blur_picture"),
    case("transfer", "transfer", experiment_gain("no-redundant-transfers"), "send_table"),
    case("sync", "sync", experiment_gain("no-sync"), "simulate"),
    case("launch", "launch", verdict_gain, "brighten_rows"),
    case("build", "build", recorded_share("build_ms", "first_launch_ms"), "job_kernel"),
    case("cpu", "cpu", recorded_share("app_idle_ms"), "smooth"),
]
