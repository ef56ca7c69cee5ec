//! A live contest: uploads become hand-ins in the contest's store, and are assessed on practice boards.
//!
//! Three parts run side by side, and share one [`Live`]:
//!
//! - The `site` answers requests, from the latest [`View`]. It writes nothing itself.
//! - The `keeper` makes every change: it stores what `admission` lets in, writes the `links`, and notices edits of the
//!   `terms` and imports. After each it publishes a new view.
//! - The `dispatcher` takes jobs from the `queue`, has a `worker` process do each, and saves the `results`.
//!
//! The queue is never saved. It follows from the store and the results, so a restart finds it as it was.

mod address;
mod admission;
mod cores;
mod dispatcher;
mod folder;
mod keeper;
mod links;
mod queue;
mod results;
mod site;
mod terms;
pub(crate) mod worker;

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow};
use boardjudge_base::terminal;
use boardjudge_reports::live::{HandedIn, State, Summary};
use boardjudge_sandbox::Sandbox;

use crate::course::roll::Roll;
use address::Address;
pub(crate) use address::{Listen, Url};
use cores::Cores;
use folder::Folder;
use keeper::{Change, Keeper};
pub(crate) use links::FILE as LINKS_FILE;
use links::Links;
use queue::Queue;
use results::Results;
use terms::Terms;

/// So many files of a batch of uploads wait for the disk at once.
const WRITERS: usize = 8;

/// The contest at one moment. It never changes, so a page cannot see half of a change.
struct View {
    terms: Arc<Terms>,
    roll: Arc<Roll>,
    links: Arc<Links>,
}

struct Live {
    folder: Arc<Folder>,
    address: Address,
    view: Mutex<Arc<View>>,
    /// Whoever needs both locks takes this one first.
    queue: Mutex<Queue>,
    results: Results,
    changes: Sender<Change>,
    /// What the organiser has to mend, by where it arose.
    problems: Mutex<BTreeMap<Trouble, String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trouble {
    Settings,
    Index,
    Storing,
    Links,
}

/// A contest that is ready to be served.
pub(crate) struct Server {
    live: Arc<Live>,
    keeper: Keeper,
    listener: TcpListener,
}

impl Server {
    /// Checks what does not depend on the contest, before anything is written.
    pub(crate) fn prepare(listen: &Listen) -> Result<TcpListener> {
        Sandbox::confined().context("a live contest never runs without the sandbox")?;
        listen.bind()
    }

    /// Reads the contest, and writes its links.
    pub(crate) fn open(contest: &Path, listener: TcpListener, url: Option<Url>) -> Result<Self> {
        let terms = Arc::new(Terms::read(contest)?);
        crate::contest::secrets::warn_of_weak_seed(&terms.settings);
        crate::contest::secrets::warn_if_readable(&terms.settings);
        let folder = Arc::new(Folder::open(contest)?);
        let address = Address::new(listener.local_addr()?, url);
        let (changes, inbox) = mpsc::channel();
        let (keeper, view) = Keeper::open(&folder, &address, terms, inbox)?;
        let live = Arc::new(Live {
            results: Results::load(folder.clone()),
            folder,
            address,
            view: Mutex::new(Arc::new(view)),
            queue: Mutex::default(),
            changes,
            problems: Mutex::default(),
        });
        live.fill_queue(&mut live.queue());
        Ok(Self { live, keeper, listener })
    }

    /// Where it listens.
    pub(crate) fn address(&self) -> &str {
        &self.live.address.local
    }

    /// The link in the row of `links.csv` that has this ID.
    pub(crate) fn link_of(&self, id: &str) -> Option<String> {
        self.live.view().links.token_of(id).map(|token| self.live.address.link(token))
    }

    /// Serves until the process is ended, which is safe at any moment. It returns only if one of its parts fails.
    pub(crate) fn run(self) -> Result<()> {
        let Self { live, keeper, listener } = self;
        let cores = Cores::divide();
        // The pool would otherwise have one thread, as the server has one core. `demo` has made it already.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(WRITERS).build_global();
        let (failures, failure) = mpsc::channel();
        let start = |name: &'static str, part: Box<dyn FnOnce(Arc<Live>) -> Result<()> + Send>| {
            let live = live.clone();
            let failures = failures.clone();
            let part = thread::spawn(move || part(live));
            thread::spawn(move || failures.send(part.join().unwrap_or_else(|_| Err(anyhow!("the {name} has failed")))));
        };
        start("keeper of the store", Box::new(|live| keeper.run(&live)));
        start("live judge", Box::new(move |live| dispatcher::run(&live, &cores)));
        start("web server", Box::new(|live| site::serve(listener, live)));
        failure.recv()?
    }
}

impl Live {
    fn view(&self) -> Arc<View> {
        lock(&self.view).clone()
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }

    /// The view and the queue change together, so that a new version is never seen outside the queue.
    fn publish(&self, view: View) {
        let mut queue = self.queue();
        let _old = std::mem::replace(&mut *lock(&self.view), Arc::new(view));
        self.fill_queue(&mut queue);
        drop(queue);
    }

    fn fill_queue(&self, queue: &mut Queue) {
        queue.follow(queue::wanted(&self.view(), &self.results));
    }

    fn state_of(&self, version: &HandedIn) -> State<Arc<Summary>> {
        let key = results::key_of(version);
        // A job's result is saved before the job leaves the queue, so under this lock one of the two is seen.
        let queue = self.queue();
        self.results.summary(&key).map_or_else(|| queue.state_of(&key), State::Done)
    }

    /// Shows a failure on the organiser's page until the same step succeeds, and logs it once.
    fn note<T>(&self, trouble: Trouble, outcome: Result<T>) -> Option<T> {
        let mut problems = lock(&self.problems);
        match &outcome {
            Ok(_) => _ = problems.remove(&trouble),
            Err(error) => {
                let text = format!("{error:#}");
                if problems.insert(trouble, text.clone()).as_ref() != Some(&text) {
                    terminal::warn(text);
                }
            }
        }
        outcome.ok()
    }
}

/// A page that panics must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
