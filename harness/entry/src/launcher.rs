//! Lets avr-bench run the AVR compiler and the simulator inside the sandbox.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use boardjudge_avr_bench::{Finished, Launch, Launcher};
use boardjudge_reports::record::Limits;

use boardjudge_sandbox::{BUILD_LIMITS, Ending, Job, Sandbox, is_system};

/// The prefix of a toolchain outside `/usr` may be a home folder, so only these parts of it are shown.
const TOOLCHAIN_PARTS: [&str; 4] = ["bin", "avr", "lib", "libexec"];

#[derive(Clone)]
pub struct Confined(pub Sandbox);

impl Launcher for Confined {
    fn launch(&self, launch: &Launch) -> io::Result<Finished> {
        run(&self.0, launch).map_err(|error| io::Error::other(format!("{error:#}")))
    }
}

fn run(sandbox: &Sandbox, launch: &Launch) -> Result<Finished> {
    let seconds = launch.time_limit.as_secs_f64();
    let limits = Limits { wall_seconds: seconds, cpu_seconds: seconds, ..BUILD_LIMITS };
    let (program, installation) = match launch.program.strip_prefix(launch.folder) {
        Ok(inside) => (Path::new(".").join(inside), None),
        Err(_) => {
            let program = launch.program.canonicalize()?;
            let installation = program.ancestors().nth(2).filter(|prefix| !is_system(prefix)).map(Path::to_owned);
            (program, installation)
        }
    };
    let words = [program.as_os_str()].into_iter().chain(launch.args.iter().map(AsRef::as_ref));
    let mut job = Job::new(words.map(|word| word.to_string_lossy()), limits);
    job.files.push((launch.folder.to_owned(), ".".to_owned()));
    job.tools.extend(installation.iter().flat_map(|prefix| TOOLCHAIN_PARTS.map(|part| prefix.join(part))));
    // A read-only mount stops writes to files, but not to a pipe.
    job.tools.extend_from_slice(launch.pipes);
    job.env.insert("LC_ALL".to_owned(), "C".to_owned());

    if launch.program.ends_with("runner") {
        job.inherit_libraries();
    }
    let finished = sandbox.run(&job)?;
    if let Ending::NotStarted(reason) = &finished.ending {
        bail!("{} could not be started in the sandbox: {reason}", program.display());
    }
    finished.unpack(launch.folder).context("cannot keep the compiler's output")?;
    let mut log = if finished.wrote_to_stderr() { finished.log_excerpt()? } else { String::new() };
    if !matches!(finished.ending, Ending::Exited(_)) {
        log = format!("The program {}.\n{log}", finished.ending.describe(&limits));
    }
    Ok(Finished { success: finished.succeeded(), stdout: finished.stdout()?, log })
}
