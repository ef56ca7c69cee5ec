; Routines whose cycles are counted from Microchip's AVR Instruction Set Manual. Each returns a value that shows
; which way it went. The totals leave out the final ret, and a + marks one more cycle on the ATmega2560.
        .text

        .global arithmetic
arithmetic:                     ; 16 cycles, returns 42
        ldi r24, 6              ; 1
        ldi r25, 7              ; 1
        mul r24, r25            ; 2
        movw r24, r0            ; 1
        muls r24, r25           ; 2
        clr r1                  ; 1
        adiw r24, 63            ; 2
        sbiw r24, 63            ; 2
        swap r24                ; 1
        bst r24, 0              ; 1
        swap r24                ; 1
        nop                     ; 1
        ret

        .global memory
memory:                         ; 33 cycles, returns 77
        ldi r30, lo8(constant)  ; 1
        ldi r31, hi8(constant)  ; 1
        lpm r18, Z+             ; 3
        lpm                     ; 3
        ldi r26, lo8(cells)     ; 1
        ldi r27, hi8(cells)     ; 1
        movw r30, r26           ; 1
        st X+, r18              ; 2
        ld r19, -X              ; 2
        std Z+1, r19            ; 2
        lds r20, cells + 1      ; 2
        sts cells + 2, r20      ; 2
        ldd r21, Z+2            ; 2
        st Z, r21               ; 2
        ld r22, Z               ; 2
        push r22                ; 2
        pop r24                 ; 2
        in r0, 0x3f             ; 1
        out 0x3f, r0            ; 1
        ret

        .global jumps
jumps:                          ; 36 cycles and 6 +, returns 3
        clr r24                 ; 1
        brne 4f                 ; 1
        breq 1f                 ; 2
        nop
1:      rjmp 2f                 ; 2
        nop
2:      jmp 3f                  ; 3
3:      rcall increment         ; 3 +, and 5 +
        call increment          ; 4 +, and 5 +
        ldi r30, lo8(gs(increment)) ; 1
        ldi r31, hi8(gs(increment)) ; 1
        icall                   ; 3 +, and 5 +
4:      ret

increment:
        inc r24                 ; 1
        ret                     ; 4 +

        .global skips
skips:                          ; 13 cycles, returns 2
        ldi r24, 1              ; 1
        sbrc r24, 0             ; 1
        inc r24                 ; 1
        sbrs r24, 1             ; 2
        clr r24
        cpse r24, r24           ; 3
        lds r24, cells
        sbrc r24, 0             ; 3
        jmp increment
        cpse r24, r1            ; 1
        nop                     ; 1
        ret

; Uncorrected, simavr 1.6 skips each inc as well.
        .global skip_bug
skip_bug:                       ; 10 cycles, returns 3
        clr r24                 ; 1
        cpse r24, r24           ; 2
        adiw r24, 12
        inc r24                 ; 1
        sbrs r24, 0             ; 2
        sbiw r24, 31
        inc r24                 ; 1
        sbrc r24, 7             ; 2
        adiw r24, 62
        inc r24                 ; 1
        ret

constant:
        .byte 77, 0
        .lcomm cells, 3
