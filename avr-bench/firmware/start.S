; Linked into firmware built from source, in place of any main of its own. Start-up is run up to here.
        .section .text.__wrap_main, "ax", @progbits
        .global __wrap_main
        .type __wrap_main, @function
__wrap_main:
        rjmp __wrap_main
        .size __wrap_main, . - __wrap_main
