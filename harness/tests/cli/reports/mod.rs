//! Tests of the reports commands.
