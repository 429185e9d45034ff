//! The Agent2Agent protocol: types, client and server.
