//! A seccomp filter. It refuses the system calls with which a job could avoid its limits, as if the kernel lacked them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

const REFUSED: [libc::c_long; 16] = [
    // A namespace of its own would let it mount unlimited memory. `clone3` hides its flags; libc falls back to `clone`.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_clone3,
    // These hold memory that shows in no process.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    // Keyrings outlive the sandbox.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // Large parts of the kernel that no validator needs.
    libc::SYS_bpf,
    libc::SYS_io_uring_setup,
    libc::SYS_perf_event_open,
    libc::SYS_ptrace,
    libc::SYS_userfaultfd,
];

/// Filters this process and all that it starts.
pub(super) fn apply() -> Result<()> {
    let when_first_argument = |test, value| -> Result<Vec<SeccompRule>> {
        Ok(vec![SeccompRule::new(vec![SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, value)?])?])
    };
    let new_user = libc::CLONE_NEWUSER as u64;
    let mut rules: BTreeMap<_, _> = REFUSED.into_iter().map(|call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_clone, when_first_argument(SeccompCmpOp::MaskedEq(new_user), new_user)?);
    // A job that shares the supervisor's user could otherwise lower the supervisor's own limits.
    rules.insert(libc::SYS_prlimit64, when_first_argument(SeccompCmpOp::Ne, 0)?);
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?).context("cannot filter system calls")
}
