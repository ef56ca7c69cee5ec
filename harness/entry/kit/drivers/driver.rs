//! Makes a program of a `validate_boards` function, which answers the file named by its last argument.
//! When the judge sets `BOARDJUDGE_CALLS`, it answers the judge's timed calls instead.

use std::ffi::{c_int, c_long, c_void};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::fd::{AsFd, FromRawFd};
use std::time::{Duration, Instant};
use std::{env, fs, ptr, slice};

const BATCH: usize = 50_000;
const PADDING: usize = 64;
const ROW: usize = 50;
const TABLE: usize = 64;

unsafe extern "C" {
    fn mmap(address: *mut c_void, size: usize, access: c_int, flags: c_int, fd: c_int, offset: c_long) -> *mut c_void;
    fn dup2(from: c_int, to: c_int) -> c_int;
}

type Function<'a> = &'a mut dyn FnMut(&[&[u8]], &mut [u8]);

pub(crate) fn run(function: Function) -> io::Result<()> {
    match env::var("BOARDJUDGE_CALLS") {
        Ok(setting) => answer_calls(&setting, function),
        Err(_) => answer_file(fs::read(env::args_os().next_back().unwrap_or_default())?, function),
    }
}

fn answer_calls(setting: &str, function: Function) -> io::Result<()> {
    const READ_WRITE: c_int = 3;
    const SHARED: c_int = 1;
    let numbers: Vec<usize> = setting.split(' ').flat_map(str::parse).collect();
    let [memory, go, done, size] = numbers[..] else { return Err(io::ErrorKind::InvalidInput.into()) };
    let probe: &[u8] = b"probe";
    // SAFETY: a slice reference is two initialised words, in some order.
    let words = unsafe { std::mem::transmute::<&[u8], [usize; 2]>(probe) };
    assert_eq!(words, [probe.as_ptr() as usize, probe.len()], "a slice is not laid out as the judge's table is");

    // SAFETY: the judge opened these descriptors for this process alone, and a new mapping overlaps nothing.
    let (mut go, mut done, memory) = unsafe {
        let memory = mmap(ptr::null_mut(), size, READ_WRITE, SHARED, memory as c_int, 0);
        (File::from_raw_fd(go as c_int), File::from_raw_fd(done as c_int), memory.cast::<u8>())
    };
    if memory as isize == -1 {
        return Err(io::Error::last_os_error());
    }
    let header = memory.cast::<usize>();
    // SAFETY: the mapping has `size` bytes and starts on a page. Writing it keeps page faults off the clock.
    unsafe {
        memory.write_bytes(0, size);
        header.write_volatile(memory as usize);
    }
    while done.write(&[0])? == 1 && go.read(&mut [0])? == 1 {
        // SAFETY: the judge has written `count` slices that point into the mapping, and left room for the answers apart
        // from them. It writes again only after `done`, when these borrows have ended.
        let (boards, answers) = unsafe {
            let (count, answers) = (header.add(1).read_volatile(), header.add(2).read_volatile());
            (
                slice::from_raw_parts(memory.add(TABLE).cast(), count),
                slice::from_raw_parts_mut(memory.add(answers), count),
            )
        };
        function(boards, answers);
    }
    Ok(())
}

/// valgrind counts the instructions inside the function of this name.
#[unsafe(no_mangle)]
#[inline(never)]
fn boardjudge_call(function: Function, boards: &[&[u8]], answers: &mut [u8]) {
    function(boards, answers);
    std::hint::black_box(answers);
}

fn answer_file(mut text: Vec<u8>, function: Function) -> io::Result<()> {
    let mut out = BufWriter::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    // SAFETY: both descriptors stay open. What the function prints goes to stderr, and is not taken for answers.
    unsafe { dup2(2, 1) };
    let (mut places, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let board = line.strip_suffix(b"\n").unwrap_or(line);
        places.push(start..start + board.strip_suffix(b"\r").unwrap_or(board).len());
        start += line.len();
    }
    text.resize(text.len() + PADDING, 0);
    places.iter().for_each(|place| text[place.end] = 0);
    let boards: Vec<&[u8]> = places.into_iter().map(|place| &text[place]).collect();

    let sizes = env::var("BOARDJUDGE_BATCH").unwrap_or_default();
    let mut sizes = sizes.split(' ').flat_map(str::parse::<usize>).filter(|&size| size > 0).cycle();
    let mut rest = &boards[..];
    let (mut spent, mut written) = (Duration::ZERO, 0);
    while !rest.is_empty() {
        let boards;
        (boards, rest) = rest.split_at(sizes.next().unwrap_or(BATCH).min(rest.len()));
        let (mut answers, start) = (vec![0; boards.len()], Instant::now());
        std::hint::black_box(boardjudge_call as fn(Function, &[&[u8]], &mut [u8]))(
            &mut *function,
            boards,
            &mut answers,
        );
        spent += start.elapsed();
        for answer in answers {
            written += 1;
            let letter = if b"IVC".contains(&answer) { answer } else { b'?' };
            out.write_all(&[letter, b'\n'][..1 + usize::from(written % ROW == 0)])?;
        }
        out.flush()?;
    }
    let break_line = if written % ROW == 0 { "" } else { "\n" };
    writeln!(out, "{break_line}Time To Validate = {:.6} seconds", spent.as_secs_f64())?;
    out.flush()
}
