//! The top of a page: its answer in one sentence, the cautions beside it, and links to its sections.

use super::text::visible;
use super::{Block, Document};

/// A page with fewer sections needs no links to them.
const FEWEST_LINKED: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Opening {
    pub(super) answer: String,
    pub(super) cautions: Vec<String>,
}

impl Document {
    /// Sets the sentence with which the page opens. The terminal and Markdown do not show it.
    pub(crate) fn answer(&mut self, sentence: impl AsRef<str>) -> &mut Self {
        self.opening.answer = visible(sentence.as_ref());
        self
    }

    /// Adds reasons to doubt the answer. They stand beside it, on the page alone.
    pub(crate) fn cautions(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        self.opening.cautions.extend(items.into_iter().map(|item| visible(item.as_ref())));
        self
    }

    /// Opens with the answer and the cautions of another document.
    pub(crate) fn open_like(&mut self, other: &Self) -> &mut Self {
        self.opening = other.opening.clone();
        self
    }

    /// Leaves the block that was added last off the page, which shows the same thing in another way.
    pub(crate) fn not_on_page(&mut self) -> &mut Self {
        self.off_page.extend(self.blocks.len().checked_sub(1));
        self
    }

    /// The blocks of the page, each with its position among all blocks.
    pub(super) fn page_blocks(&self) -> Vec<(usize, &Block)> {
        self.blocks.iter().enumerate().filter(|(at, _)| !self.off_page.contains(at)).collect()
    }

    /// The position and heading of each section, if the links to them belong just before the block at `position`.
    /// They follow the warnings and large figures with which a page begins.
    pub(super) fn contents_before(&self, position: &usize) -> Vec<(usize, &str)> {
        let blocks = || self.blocks.iter().enumerate().filter(|(at, _)| !self.off_page.contains(at));
        let is_opening =
            |block: &Block| matches!(block, Block::Warning(_) | Block::Preformatted(_) | Block::Highlights(_));
        if blocks().find(|(_, block)| !is_opening(block)).is_none_or(|(at, _)| at != *position) {
            return Vec::new();
        }
        let headings = blocks().filter_map(|(at, block)| match block {
            Block::Heading(text) => Some((at, text.as_str())),
            _ => None,
        });
        Some(headings.collect::<Vec<_>>()).filter(|headings| headings.len() >= FEWEST_LINKED).unwrap_or_default()
    }
}
