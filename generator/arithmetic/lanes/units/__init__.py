"""What each kind of vector unit can do, with the interval that each op leaves in a limb."""
