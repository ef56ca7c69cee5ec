/* Starts each Rust function on a 64-byte boundary. The compiler gives each one a section that is named after it. */
SECTIONS {
    .text.aligned : SUBALIGN(64) { *(.text._ZN* .text._R*) }
}
INSERT BEFORE .text;
