#include "decode.h"

enum { X = 26, Y = 28, Z = 30, IO_BASE = 0x20 };

static struct instruction is(enum kind kind, unsigned operand, unsigned offset)
{
    return (struct instruction){kind, operand, offset};
}

static struct instruction illegal(uint16_t opcode)
{
    return is(FORBIDDEN, ILLEGAL_OPCODE, opcode);
}

static struct instruction skip_over(uint16_t next)
{
    return is(has_two_words(next) ? PLAIN : SKIP, 0, 0);
}

/* Moving a pointer's own register while the pointer steps has no defined result on the chip. */
static struct instruction stepping(struct instruction instruction, uint16_t opcode, unsigned pointer)
{
    return (opcode >> 4 & 0x1e) == pointer ? illegal(opcode) : instruction;
}

/* 1001 00s. .... ....: lds, sts, ld, st, lpm, elpm, pop and push. */
static struct instruction transfer(uint16_t opcode, uint16_t next, struct features chip)
{
    enum kind access = opcode & 0x0200 ? STORE : LOAD;
    unsigned mode = opcode & 0xf;
    unsigned pointer = mode < 0x8 ? Z : mode < 0xc ? Y : X;
    switch (mode) {
    case 0x0:
        return is(access, 0, next);
    case 0xc:
        return is(access, pointer, 0);
    case 0x1: case 0x9: case 0xd:
        return stepping(is(access, pointer, 0), opcode, pointer);
    case 0x2: case 0xa: case 0xe:
        return stepping(is(access, pointer, -1), opcode, pointer);
    case 0x4: case 0x5: case 0x6: case 0x7: {
        struct instruction load = is(LOAD_FLASH, mode >= 0x6, 0);
        if (access == STORE || (load.operand && !chip.has_elpm))
            return illegal(opcode);
        return mode & 1 ? stepping(load, opcode, Z) : load;
    }
    case 0xf:
        return is(access == STORE ? PUSH : POP, 1, 0);
    default:
        return illegal(opcode);
    }
}

/* 1001 010. .... ....: instructions of one operand or none. */
static struct instruction control(uint16_t opcode, struct features chip)
{
    struct instruction plain = is(PLAIN, 0, 0), call = is(PUSH, chip.return_address_bytes, 0);
    int has_eind = chip.return_address_bytes == 3;
    switch (opcode) {
    case 0x9409: /* ijmp */   return plain;
    case 0x9419: /* eijmp */  return has_eind ? plain : illegal(opcode);
    case 0x9509: /* icall */  return call;
    case 0x9519: /* eicall */ return has_eind ? call : illegal(opcode);
    case 0x9508: /* ret */    return is(RETURN, chip.return_address_bytes, 0);
    case 0x9478: /* sei */
    case 0x9518: /* reti */   return is(FORBIDDEN, INTERRUPTS, 0);
    case 0x9588: /* sleep */  return is(FORBIDDEN, SLEEP, 0);
    case 0x9598: /* break */  return is(FORBIDDEN, BREAKPOINT, 0);
    case 0x95a8: /* wdr */    return is(FORBIDDEN, WATCHDOG, 0);
    case 0x95c8: /* lpm */    return is(LOAD_FLASH, 0, 0);
    case 0x95d8: /* elpm */   return chip.has_elpm ? is(LOAD_FLASH, 1, 0) : illegal(opcode);
    case 0x95e8: /* spm */
    case 0x95f8: /* spm Z+ */ return is(FORBIDDEN, SELF_PROGRAMMING, 0);
    }
    switch (opcode & 0xf) {
    case 0x4: case 0x9: case 0xb:
        return illegal(opcode);
    case 0x8: /* the flag instructions are 0x94.8 */
        return opcode & 0x0100 ? illegal(opcode) : plain;
    case 0xe: case 0xf:
        return call;
    default:
        return plain;
    }
}

struct instruction decode(uint16_t opcode, uint16_t next, struct features chip)
{
    if (opcode > 0x0000 && opcode < 0x0100)
        return illegal(opcode);
    if ((opcode & 0xfc00) == 0x1000) /* cpse */
        return skip_over(next);
    if ((opcode & 0xd000) == 0x8000) { /* ldd, std */
        unsigned displacement = (opcode >> 8 & 0x20) | (opcode >> 7 & 0x18) | (opcode & 7);
        return is(opcode & 0x0200 ? STORE : LOAD, opcode & 8 ? Y : Z, displacement);
    }
    if ((opcode & 0xfc00) == 0x9000)
        return transfer(opcode, next, chip);
    if ((opcode & 0xfe00) == 0x9400)
        return control(opcode, chip);
    if ((opcode & 0xfc00) == 0x9800) /* cbi, sbic, sbi and sbis reach nothing but peripherals */
        return is(FORBIDDEN, PERIPHERAL, IO_BASE + (opcode >> 3 & 0x1f));
    if ((opcode & 0xf000) == 0xb000) /* in, out */
        return is(opcode & 0x0800 ? STORE : LOAD, 0, IO_BASE + ((opcode >> 5 & 0x30) | (opcode & 0xf)));
    if (opcode == 0xcfff)
        return is(ENDLESS, 0, 0);
    if ((opcode & 0xf000) == 0xd000) /* rcall */
        return is(PUSH, chip.return_address_bytes, 0);
    if ((opcode & 0xf808) == 0xf808) /* bld, bst, sbrc and sbrs have a reserved bit */
        return illegal(opcode);
    if ((opcode & 0xfc00) == 0xfc00) /* sbrc, sbrs */
        return skip_over(next);
    return is(PLAIN, 0, 0);
}
