"""Redoing the calibrations for the weights that are installed."""

from pathlib import Path

from penname.forensics.calibration import save_calibration
from penname.forensics.cohorts import save_cohorts
from penname.forensics.fusion import fused_encoders
from penname.forensics.strangers import fit_strangers
from penname.training import attribute_calibration as attribution
from penname.training.detect_calibration import calibrate_detect
from penname.training.trace_calibration import calibrate_trace


def calibrate(data: Path, out: Path, verbs: list[str], device: str = "auto") -> None:
    """Uses only `valid` rows and `practice/` of the data folder."""
    if "attribute" in verbs:
        encoders = fused_encoders(device)
        cohorts = attribution.learn_cohorts(data, encoders)
        found = list(attribution.trials(data, encoders, cohorts))
        weights = attribution.fit_weights(found)
        strangers = fit_strangers(*attribution.strangers(found))
        save_cohorts(cohorts, out)
        save_calibration(
            "attribute", {"weights": weights, "strangers": strangers, "trials": len(found)}, out
        )
    if "detect" in verbs:
        save_calibration("detect", calibrate_detect(data, device), out)
    if "trace" in verbs:
        save_calibration("trace", calibrate_trace(data, device), out)
