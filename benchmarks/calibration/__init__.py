"""How often each verdict is wrong, on subjects whose truth is known. See docs/evidence/calibration.md."""
