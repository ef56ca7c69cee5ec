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
}

impl Chip {
    /// Every chip.
    pub const ALL: [Self; 3] = [Self::Atmega328p, Self::Atmega1280, Self::Atmega2560];

    /// The name that avr-gcc and simavr use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Atmega328p => "atmega328p",
            Self::Atmega1280 => "atmega1280",
            Self::Atmega2560 => "atmega2560",
        }
    }

    /// The size of its program memory.
    pub const fn flash_bytes(self) -> u32 {
        match self {
            Self::Atmega328p => 32 << 10,
            Self::Atmega1280 => 128 << 10,
            Self::Atmega2560 => 256 << 10,
        }
    }

    /// The size of its SRAM.
    pub const fn ram_bytes(self) -> u32 {
        match self {
            Self::Atmega328p => 2 << 10,
            Self::Atmega1280 | Self::Atmega2560 => 8 << 10,
        }
    }

    /// The first address after the registers and the I/O space.
    pub(crate) const fn ram_start(self) -> u32 {
        match self {
            Self::Atmega328p => 0x100,
            Self::Atmega1280 | Self::Atmega2560 => 0x200,
        }
    }

    pub(crate) const fn ram_end(self) -> u32 {
        self.ram_start() + self.ram_bytes()
    }

    /// The number in an ELF's flags: 5 for `avr5`, and so on.
    pub(crate) const fn architecture(self) -> u32 {
        match self {
            Self::Atmega328p => 5,
            Self::Atmega1280 => 51,
            Self::Atmega2560 => 6,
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
        let found = Self::ALL.into_iter().find(|chip| chip.name().strip_prefix("atmega") == Some(model));
        found.ok_or_else(|| crate::Error::UnknownChip(text.to_owned()))
    }
}
