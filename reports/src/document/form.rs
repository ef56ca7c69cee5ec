//! Forms and reloading, which only the pages of a live contest have. Neither needs a script.

use super::{Block, Document};

#[derive(Clone, Debug)]
pub(crate) struct Form {
    /// The path to which it is posted.
    pub(crate) action: String,
    pub(crate) fields: Vec<Field>,
    pub(crate) button: String,
}

/// Each starts with its name in the request, and its label or value.
#[derive(Clone, Debug)]
pub(crate) enum Field {
    Hidden(&'static str, String),
    Files(&'static str, &'static str),
    Line(&'static str, &'static str),
    OptionalEmail(&'static str, &'static str),
    Code(&'static str, &'static str),
    Choice(&'static str, &'static str, Vec<String>),
}

impl Document {
    /// Adds a form to the page alone.
    pub(crate) fn form(&mut self, form: Form) -> &mut Self {
        self.push(Block::Form(form))
    }

    /// Has the browser load the page again after so many seconds.
    pub(crate) fn reload_after(&mut self, seconds: u32) -> &mut Self {
        self.reload_seconds = Some(seconds);
        self
    }

    pub(super) fn has_forms(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block, Block::Form(_)))
    }
}
