//! The public leaderboard. It is the same for everyone, so it is made once after each change.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use boardjudge_reports::live::Board;
use boardjudge_server::{Bytes, Response};

use super::{HTML, Visit};
use crate::serve::results::key_of_pace_setter;
use crate::serve::{View, lock};

/// Any number can be asked for, so only so many pages are kept.
const MOST_CACHED_PAGES: usize = 100;

pub(super) struct Cached {
    /// What it was made from: the view, the results' generation, and the freeze.
    source: (Weak<View>, u64, Option<i64>),
    board: Board,
    pages: HashMap<usize, Bytes>,
    csv: Option<Bytes>,
}

impl Visit {
    pub(super) fn leaderboard(&self) -> Response {
        let number = self.page_number().clamp(1, MOST_CACHED_PAGES);
        let page = self.with_cached(|Cached { source: (.., freeze), board, pages, .. }| {
            let render = || self.render(None, |frame| frame.leaderboard(board, *freeze, number));
            pages.entry(number).or_insert_with(render).clone()
        });
        Response::new(200, HTML, page)
    }

    pub(super) fn leaderboard_csv(&self) -> Response {
        let csv = self.with_cached(|Cached { board, csv, .. }| csv.get_or_insert_with(|| board.csv().into()).clone());
        Response::new(200, "text/csv; charset=utf-8", csv)
    }

    /// An entrant's own page has the public rank, so that it gives nothing away during a freeze.
    pub(super) fn public_rank(&self, competitor: usize) -> Option<(usize, usize)> {
        self.with_cached(|cached| cached.board.rank_of(competitor))
    }

    pub(super) fn board(&self, freeze: Option<i64>) -> Board {
        let View { terms, roll, .. } = &*self.view;
        let results = &self.live.results;
        let pace_setter = |name: &str| Some((name.to_owned(), results.summary(&key_of_pace_setter(name))?));
        let pace_setters = terms.pace_setters().into_iter().filter_map(pace_setter).collect();
        Board::new(terms.settings.terms(), &roll.competitors, pace_setters, &|version| results.of(version), freeze)
    }

    fn with_cached<T>(&self, read: impl FnOnce(&mut Cached) -> T) -> T {
        let mut cache = lock(&self.site.leaderboard);
        let source =
            (Arc::downgrade(&self.view), self.live.results.generation(), self.view.terms.freeze_before(self.now));
        let is_current = |Cached { source: (view, generation, freeze), .. }: &Cached| {
            view.ptr_eq(&source.0) && *generation == source.1 && *freeze == source.2
        };
        let cached = match cache.take().filter(is_current) {
            Some(cached) => cached,
            None => Cached { board: self.board(source.2), source, pages: HashMap::new(), csv: None },
        };
        read(cache.insert(cached))
    }
}
