"""The ZX Spectrum that compiled programs run on."""
