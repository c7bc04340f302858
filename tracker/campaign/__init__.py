"""What a GM does. Each action is one transaction, and hands out frozen values."""
