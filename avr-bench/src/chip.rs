//! The AVR chips that can be simulated, with their memory sizes.

use std::fmt;
use std::str::FromStr;

/// A microcontroller. Cycles on two chips are never ranked together: a call and a return cost more on the ATmega2560.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Chip {
    /// The Arduino Uno's: 32 KB of flash and 2 KB of RAM.
    #[default]
    Atmega328p,
    /// The first Arduino Mega's: 128 KB of flash and 8 KB of RAM.
    Atmega1280,
    /// The Arduino Mega 2560's: 256 KB of flash and 8 KB of RAM.
    Atmega2560,
    /// The Arduino Diecimila's: 16 KB of flash and 1 KB of RAM.
    Atmega168,
    /// The Arduino Leonardo's: 32 KB of flash and 2.5 KB of RAM.
    Atmega32u4,
    /// 128 KB of flash and 16 KB of RAM.
    Atmega1284p,
}

impl Chip {
    /// The chips of the Uno and the two Megas, which `--mcu all` stands for.
    pub const ALL: [Self; 3] = [Self::Atmega328p, Self::Atmega1280, Self::Atmega2560];

    /// The other chips, which are used only when they are named.
    pub const FURTHER: &[Self] = &[Self::Atmega168, Self::Atmega32u4, Self::Atmega1284p];

    /// The name that avr-gcc and simavr use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Atmega328p => "atmega328p",
            Self::Atmega1280 => "atmega1280",
            Self::Atmega2560 => "atmega2560",
            Self::Atmega168 => "atmega168",
            Self::Atmega32u4 => "atmega32u4",
            Self::Atmega1284p => "atmega1284p",
        }
    }

    /// The size of its program memory.
    pub const fn flash_bytes(self) -> u32 {
        match self {
            Self::Atmega168 => 16 << 10,
            Self::Atmega328p | Self::Atmega32u4 => 32 << 10,
            Self::Atmega1280 | Self::Atmega1284p => 128 << 10,
            Self::Atmega2560 => 256 << 10,
        }
    }

    /// The size of its SRAM.
    pub const fn ram_bytes(self) -> u32 {
        match self {
            Self::Atmega168 => 1 << 10,
            Self::Atmega328p => 2 << 10,
            Self::Atmega32u4 => 2560,
            Self::Atmega1280 | Self::Atmega2560 => 8 << 10,
            Self::Atmega1284p => 16 << 10,
        }
    }

    /// The first address after the registers and the I/O space.
    pub(crate) const fn ram_start(self) -> u32 {
        match self {
            Self::Atmega168 | Self::Atmega328p | Self::Atmega32u4 | Self::Atmega1284p => 0x100,
            Self::Atmega1280 | Self::Atmega2560 => 0x200,
        }
    }

    pub(crate) const fn ram_end(self) -> u32 {
        self.ram_start() + self.ram_bytes()
    }

    /// The number in an ELF's flags: 5 for `avr5`, and so on.
    pub(crate) const fn architecture(self) -> u32 {
        match self {
            Self::Atmega168 | Self::Atmega328p | Self::Atmega32u4 => 5,
            Self::Atmega1280 | Self::Atmega1284p => 51,
            Self::Atmega2560 => 6,
        }
    }

    /// The board that sketches are built for, as the Arduino core names it.
    pub(crate) const fn arduino_board(self) -> Option<&'static str> {
        match self {
            Self::Atmega328p => Some("uno"),
            Self::Atmega1280 => Some("mega:cpu=atmega1280"),
            Self::Atmega2560 => Some("mega:cpu=atmega2560"),
            Self::Atmega168 => Some("diecimila:cpu=atmega168"),
            Self::Atmega32u4 => Some("leonardo"),
            Self::Atmega1284p => None,
        }
    }

    pub(crate) const fn has_long_return_addresses(self) -> bool {
        matches!(self, Self::Atmega2560)
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a name in either case, with or without `atmega`.
impl FromStr for Chip {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim().to_ascii_lowercase();
        let model = name.strip_prefix("atmega").unwrap_or(&name);
        let mut chips = Self::ALL.iter().chain(Self::FURTHER).copied();
        let found = chips.find(|chip| chip.name().strip_prefix("atmega") == Some(model));
        found.ok_or_else(|| crate::Error::UnknownChip(text.to_owned()))
    }
}
