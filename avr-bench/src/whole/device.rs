//! A simulated chip that is powered on. This is the judge's end of `runner/whole/main.c`.

use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustix::fs::{CWD, FileType, Mode};
use tempfile::TempDir;

use super::{HERTZ, Image};
use crate::runner::{build_runner, simavr_version};
use crate::toolchain::scratch_folder;
use crate::{Error, Failure, FailureKind, Finished, Launch, Launcher, protocol};

macro_rules! sources {
    ($($name:literal)*) => {
        &[$((concat!("whole/", $name), include_str!(concat!("../../runner/whole/", $name))),)*]
    };
}

pub(crate) const RUNNER: &[(&str, &str)] = sources! {
    "direct.c" "direct.h" "guard.c" "guard.h" "main.c"
    "peripherals/analog.c" "peripherals/buses.c" "peripherals/chip.c" "peripherals/chip.h" "peripherals/eeprom.c"
    "peripherals/io.c" "peripherals/io.h" "peripherals/pins.c" "peripherals/serial.c" "peripherals/timers.c"
    "peripherals/unit.h" "peripherals/watchdog.c"
};

/// A person may leave a game for days. Each request has its own limit in cycles.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 24 * 3600);
/// The most input that the runner holds at once. With a request's header, it fits the smallest pipe.
const WINDOW: usize = 4000;
/// The most bytes or edges in one reply.
const LONGEST_REPLY: u64 = 1 << 16;

/// The program around libsimavr that runs whole firmware.
pub struct Simulator {
    runner: PathBuf,
    _folder: TempDir,
}

/// A chip that runs an [`Image`].
pub struct Device {
    /// Closing it ends the runner.
    requests: Option<File>,
    replies: BufReader<File>,
    runner: Option<JoinHandle<io::Result<Finished>>>,
    image: Image,
    unsent: Vec<u8>,
    in_transit: usize,
    cycle: u64,
    static_ram_bytes: u32,
    stack_bytes: u32,
    _folders: [TempDir; 2],
}

/// What a chip did in some cycles.
#[derive(Clone, Debug)]
pub struct Slice {
    /// What it wrote to its serial port.
    pub output: Vec<u8>,
    /// The changes of its output pins, if they are watched.
    pub edges: Vec<Edge>,
    /// The cycles that it slept.
    pub slept: u64,
    /// What stopped it for good, if anything did.
    pub fault: Option<Failure>,
}

/// A change of the pins of one port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// When it came.
    pub cycle: u64,
    /// The port's letter.
    pub port: char,
    /// A bit for each of its pins that is now an output, and high.
    pub high: u8,
}

impl Simulator {
    /// Compiles the runner, which takes a moment. Fails with [`Error::MissingTool`].
    pub fn open() -> Result<Self, Error> {
        Self::from_files(RUNNER)
    }

    /// A slower one, which leaves every instruction to simavr. It must give the same output at the same cycles.
    pub fn open_reference() -> Result<Self, Error> {
        let no_shortcut = "#include \"direct.h\"
            void direct_begin(const struct machine *machine) {}
            int direct_run(struct machine *machine, uint64_t until, int is_waiting) { return 0; }";
        let files =
            RUNNER.iter().map(|&(name, text)| (name, if name == "whole/direct.c" { no_shortcut } else { text }));
        Self::from_files(&files.collect::<Vec<_>>())
    }

    fn from_files(files: &[(&str, &str)]) -> Result<Self, Error> {
        let folder = scratch_folder()?;
        Ok(Self { runner: build_runner(files, folder.path())?, _folder: folder })
    }

    /// The version of simavr.
    pub fn version(&self) -> String {
        simavr_version()
    }

    /// Starts a chip from reset, in a process of its own.
    pub fn power_on(
        &self,
        image: &Image,
        launcher: Arc<dyn Launcher + Send>,
        watches_pins: bool,
    ) -> Result<Device, Error> {
        let folders = [scratch_folder()?, scratch_folder()?];
        let (folder, pipes) =
            (folders[0].path().to_owned(), ["requests", "replies"].map(|name| folders[1].path().join(name)));
        let program = folder.join("runner");
        fs::hard_link(&self.runner, &program)?;
        let ((reader, requests), (replies, writer)) = (make_pipe(&pipes[0])?, make_pipe(&pipes[1])?);
        let args = vec![image.chip.name().into(), pipes[0].clone().into(), pipes[1].clone().into()];
        let runner = thread::spawn(move || {
            // These stand in for the runner's ends until it has gone. After that, our reads and writes fail at once.
            let _ends = (reader, writer);
            launcher.launch(&Launch { program: &program, args, folder: &folder, pipes: &pipes, time_limit: TIME_LIMIT })
        });
        let mut device = Device {
            requests: Some(requests),
            replies: BufReader::new(replies),
            runner: Some(runner),
            image: image.clone(),
            unsent: Vec::new(),
            in_transit: 0,
            cycle: 0,
            static_ram_bytes: image.static_ram_bytes,
            stack_bytes: 0,
            _folders: folders,
        };
        let numbers = [image.chip.ram_start().into(), image.static_ram_bytes.into(), watches_pins.into()];
        device.request(&numbers, &image.flash).map_err(|error| device.explain(&error))?;
        Ok(device)
    }
}

/// Makes a named pipe, and gives its reading and its writing end.
fn make_pipe(path: &Path) -> io::Result<(File, File)> {
    rustix::fs::mknodat(CWD, path, FileType::Fifo, Mode::empty(), 0)?;
    // A sandbox runs the runner as another user. The folder keeps everyone else out.
    fs::set_permissions(path, Permissions::from_mode(0o666))?;
    // Opening one end waits for the other, unless the pipe is open for both already.
    let _both = File::options().read(true).write(true).open(path)?;
    Ok((File::open(path)?, File::options().write(true).open(path)?))
}

impl Device {
    /// Queues bytes for the serial port. They arrive at the speed that the firmware has set, once it listens.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
    }

    /// Runs for about so many cycles, or less if it ends a line of output or stops.
    pub fn run(&mut self, cycles: u64) -> Result<Slice, Error> {
        let length = self.unsent.len().min(WINDOW.saturating_sub(self.in_transit));
        let input: Vec<u8> = self.unsent.drain(..length).collect();
        // The rest of a long input must be handed over before the line falls idle.
        let cycles = if self.unsent.is_empty() { cycles } else { cycles.min(HERTZ / 100) };
        self.request(&[cycles], &input).and_then(|()| self.reply()).map_err(|error| self.explain(&error))
    }

    /// The cycles since reset.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Whether some input has yet to be taken from the serial port.
    pub fn is_receiving(&self) -> bool {
        self.in_transit + self.unsent.len() > 0
    }

    /// The RAM that its variables take. For a `.hex` file it is known only after start-up.
    pub fn static_ram_bytes(&self) -> u32 {
        self.static_ram_bytes
    }

    /// The most stack that it has used.
    pub fn stack_bytes(&self) -> u32 {
        self.stack_bytes
    }

    fn request(&mut self, numbers: &[u64], block: &[u8]) -> io::Result<()> {
        let length = [block.len() as u64];
        let numbers = numbers.iter().chain(&length).flat_map(|number| number.to_ne_bytes());
        let bytes: Vec<u8> = numbers.chain(block.iter().copied()).collect();
        self.requests.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&bytes)
    }

    fn numbers<const N: usize>(&mut self) -> io::Result<[u64; N]> {
        let mut bytes = [[0; 8]; N];
        self.replies.read_exact(bytes.as_flattened_mut())?;
        Ok(bytes.map(u64::from_ne_bytes))
    }

    fn reply(&mut self) -> io::Result<Slice> {
        let [cycle, slept, fault, address, detail, variables, stack, in_transit, bytes, edges, missing] =
            self.numbers()?;
        if bytes.max(edges).max(missing) > LONGEST_REPLY {
            return Err(io::ErrorKind::InvalidData.into());
        }
        (self.cycle, self.in_transit, self.stack_bytes) = (cycle, in_transit as usize, stack as u32);
        if self.image.symbols.is_none() {
            self.static_ram_bytes = variables as u32;
        }
        let mut output = vec![0; bytes as usize];
        self.replies.read_exact(&mut output)?;
        let edge = |[cycle, port, high]: [u64; 3]| Edge { cycle, port: char::from(port as u8), high: high as u8 };
        let edges = (0..edges).map(|_| self.numbers().map(edge)).collect::<io::Result<_>>()?;
        let mut missing = vec![0; missing as usize];
        self.replies.read_exact(&mut missing)?;
        let fault = self.failure(fault, address as u32, detail as u32, &String::from_utf8_lossy(&missing));
        Ok(Slice { output, edges, slept, fault })
    }

    /// The numbers are those of `enum fault` in `runner/decode.h`.
    fn failure(&self, fault: u64, address: u32, detail: u32, missing: &str) -> Option<Failure> {
        let (kind, message) = match fault {
            12 => (FailureKind::Halted, "the watchdog timer reset it".to_owned()),
            18 => (FailureKind::Halted, "it stopped for good, with interrupts off".to_owned()),
            19 => (FailureKind::NotSimulated, format!("not simulated: {missing}")),
            _ => protocol::describe(fault, detail, 0)?,
        };
        let function = self.image.symbols.as_ref().map(|symbols| symbols.function_at(address));
        Some(Failure { function, ..kind.because(format!("{message} (at {address:#06x} in flash)")) })
    }

    /// Ends the runner, and gives what it or its launcher had to say.
    fn power_off(&mut self) -> String {
        self.requests = None;
        match self.runner.take().and_then(|runner| runner.join().ok()) {
            Some(Ok(finished)) => finished.log,
            Some(Err(error)) => error.to_string(),
            None => String::new(),
        }
    }

    fn explain(&mut self, error: &io::Error) -> Error {
        Error::Simulator(format!("it stopped answering ({}). {}", error.kind(), self.power_off().trim()))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.power_off();
    }
}
