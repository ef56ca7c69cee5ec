//! Whole firmware, built with the real Arduino core and run in real simavr.

mod console;
mod forfeits;
mod functions;
mod peripherals;
mod player;
mod simulator;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use boardjudge_avr_bench::whole::{self, Device, HERTZ, Image, Simulator};
use boardjudge_avr_bench::{Chip, Direct, Firmware};
use ihex::Record;

static SIMULATOR: LazyLock<Arc<Simulator>> = LazyLock::new(|| Arc::new(Simulator::open().unwrap()));
static UNO_PLAYER: LazyLock<Image> = LazyLock::new(|| build(&whole::player(), Chip::Atmega328p));
static MEGA_PLAYER: LazyLock<Image> = LazyLock::new(|| build(&whole::player(), Chip::Atmega2560));
static WAYWARD: LazyLock<Image> =
    LazyLock::new(|| build(&Firmware::open_whole(Path::new("tests/whole/wayward.ino")).unwrap(), Chip::Atmega328p));

fn build(firmware: &Firmware, chip: Chip) -> Image {
    Image::build(firmware, chip, &Direct).unwrap().unwrap()
}

fn image_of(words: &[u16], chip: Chip) -> Image {
    let bytes: Vec<u8> = words.iter().copied().flat_map(u16::to_le_bytes).collect();
    let data =
        (0..).step_by(16).zip(bytes.chunks(16)).map(|(offset, bytes)| Record::Data { offset, value: bytes.into() });
    let hex = ihex::create_object_file_representation(&data.chain([Record::EndOfFile]).collect::<Vec<_>>());
    Image::from_hex(&hex.unwrap(), chip).unwrap()
}

/// A chip that has started, and said whatever it says first.
fn start(image: &Image) -> Device {
    let mut device = SIMULATOR.power_on(image, Arc::new(Direct), false).unwrap();
    say(&mut device, "");
    device
}

/// Sends a line, and gives all that the chip says until it is asleep again.
#[track_caller]
fn say(device: &mut Device, line: &str) -> String {
    device.send(format!("{line}\n").as_bytes());
    let (deadline, mut said) = (device.cycle() + 20 * HERTZ, Vec::new());
    while device.cycle() < deadline {
        let was_receiving = device.is_receiving();
        let slice = device.run(HERTZ / 50).unwrap();
        assert_eq!(slice.fault, None);
        if !was_receiving && slice.output.is_empty() && slice.slept > HERTZ / 55 {
            return String::from_utf8(said).unwrap().replace('\r', "");
        }
        said.extend(slice.output);
    }
    panic!("it is still busy with {line:?}");
}
