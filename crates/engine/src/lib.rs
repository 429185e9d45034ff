//! Everything in A2A Runtime that is not a front end.
