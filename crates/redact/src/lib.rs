//! Removes secrets and local paths from text before it leaves the machine.
