use std::path::PathBuf;

use anyhow::Result;
use boardjudge_base::terminal;

use crate::serve::{LINKS_FILE, Listen, Server, Url};

/// Run a live contest: entrants hand in from a browser, and see their results at once
///
/// Uploads become hand-ins, for `judge` and `grades`. Live results come from practice boards. Everyone's personal link is
/// in DIR/links.csv. The first line of output is the address. It is safe to stop the server at any moment.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge serve spring-cup\n  \
                        boardjudge serve spring-cup --listen 127.0.0.1:9000 --url https://judge.example.org")]
pub(super) struct Args {
    /// The contest's folder, as made by `init`
    dir: PathBuf,
    /// The address and the port to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = Listen::USUAL)]
    listen: Listen,
    /// The address that people open, if a proxy stands in front [default: the one listened on]
    #[arg(long, value_name = "BASE")]
    url: Option<Url>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let server = Server::open(&args.dir, Server::prepare(&args.listen)?, args.url)?;
    terminal::print(format!("{}\n", server.address()))?;
    let links = args.dir.join(LINKS_FILE);
    terminal::note(format!(
        "the links are in {}; open the organiser's, and send everyone else theirs",
        links.display()
    ));
    server.run()
}
