//! Run folders: saving a record with its reports, and opening it again.
