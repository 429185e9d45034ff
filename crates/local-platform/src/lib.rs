//! An embedded stand-in for the A2A platform, for the demo and for tests.
