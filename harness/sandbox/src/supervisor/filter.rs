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

type Rules = BTreeMap<libc::c_long, Vec<SeccompRule>>;

/// Filters this process and all that it starts.
pub(super) fn apply() -> Result<()> {
    let new_user = libc::CLONE_NEWUSER as u64;
    let mut rules: Rules = REFUSED.into_iter().map(|call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_clone, when_first_argument(SeccompCmpOp::MaskedEq(new_user), new_user)?);
    // A job that shares the supervisor's user could otherwise lower the supervisor's own limits.
    rules.insert(libc::SYS_prlimit64, when_first_argument(SeccompCmpOp::Ne, 0)?);
    seccompiler::apply_filter(&refusing(rules)?).context("cannot filter system calls")
}

/// A further filter for a job that must stay on its cores, and perhaps on the function clock.
pub(super) fn for_pinned_job(on_function_clock: bool) -> Result<BpfProgram> {
    let mut rules = Rules::from([(libc::SYS_sched_setaffinity, Vec::new())]);
    if on_function_clock {
        // A child would have a clock of its own, and a timer could wake the process while it is stopped.
        rules.insert(libc::SYS_clone, when_first_argument(SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64), 0)?);
        rules.extend(
            [libc::SYS_clone3, libc::SYS_timer_create, libc::SYS_io_uring_setup].map(|call| (call, Vec::new())),
        );
        #[cfg(target_arch = "x86_64")]
        rules.extend([libc::SYS_fork, libc::SYS_vfork].map(|call| (call, Vec::new())));
    }
    refusing(rules)
}

fn when_first_argument(test: SeccompCmpOp, value: u64) -> Result<Vec<SeccompRule>> {
    Ok(vec![SeccompRule::new(vec![SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, value)?])?])
}

fn refusing(mut rules: Rules) -> Result<BpfProgram> {
    // Some kernels offer each call a second time, for the x32 ABI.
    if cfg!(target_arch = "x86_64") {
        rules.extend(rules.clone().into_keys().map(|call| (call | 0x4000_0000, Vec::new())));
    }
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?.try_into()?)
}
