"""The hardware that the emulator and generated Python share."""
