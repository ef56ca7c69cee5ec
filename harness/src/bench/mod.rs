//! Times solvers and programs for `bench` and `compare`.
