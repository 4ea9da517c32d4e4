"""What generated Python imports."""
