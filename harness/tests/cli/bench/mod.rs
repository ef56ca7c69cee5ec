//! Tests of the bench commands.
