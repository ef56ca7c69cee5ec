//! Generates the `tuned` firmware.

use boardjudge_solvers::Rules;

#[derive(Debug, thiserror::Error)]
#[error("`tuned` cannot follow the rule {0}")]
pub(crate) struct UnsupportedSwitch(pub(crate) &'static str);

pub(crate) fn assembly(_: Rules) -> Result<String, UnsupportedSwitch> {
    Err(UnsupportedSwitch("length"))
}
