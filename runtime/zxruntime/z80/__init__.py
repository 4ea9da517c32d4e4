"""The Z80 and the 48K emulator."""
