#include "direct.h"

#include <stdlib.h>

enum action {
    LEAVE, MOV, MOVW, LDI, ADD, ADC, SUB, SBC, CP, CPC, SUBI, SBCI, CPI, AND, OR, EOR, ANDI, ORI, COM, SWAP, INC, DEC,
    ASR, LSR, ROR, ADIW, SBIW, MUL, LD, LDS, ST, STS, LPM, DO_PUSH, DO_POP, JUMP, CALL, RET, CPSE, SBRC, SBRS,
    BRCS, BRCC, BREQ, BRNE, BRMI, BRPL, BRLT, BRGE,
};

struct op {
    uint8_t action, d, r; /* r is a second register, a constant, a mask or a pointer's low register */
    uint8_t words;        /* its length; for a skip, that of the instruction to be skipped */
    int8_t step;          /* what is added to the pointer */
    uint16_t offset;      /* from the pointer, or else the address itself */
    uint32_t target;      /* in words */
};

/* No instruction here can run off the end of the program, since these last words are left to the guard. */
enum { LAST_WORDS = 3 };

static struct op *ops;

static struct op transfer(uint16_t opcode, struct instruction checked)
{
    const uint8_t d = opcode >> 4 & 31, mode = (opcode & 0xf000) == 0x9000 ? opcode & 3 : 0;
    const int is_load = checked.kind == LOAD;
    if ((opcode & 0xf000) == 0xb000) /* in, out */
        return (struct op){LEAVE};
    if (!checked.operand)
        return (struct op){.action = is_load ? LDS : STS, .d = d, .offset = checked.offset};
    const int8_t step = mode == 1 ? 1 : mode == 2 ? -1 : 0;
    return (struct op){.action = is_load ? LD : ST, .d = d, .r = checked.operand, .step = step, .offset = checked.offset};
}

static struct op translate(uint32_t word, uint16_t opcode, uint16_t next, struct instruction checked)
{
    static const uint8_t on_two_registers[12] = {LEAVE, CPC, SBC, ADD, CPSE, CP, SUB, ADC, AND, EOR, OR, MOV};
    static const uint8_t on_a_constant[16] = {[3] = CPI, SBCI, SUBI, ORI, ANDI, [14] = LDI};
    static const uint8_t on_one_register[16] = {COM, [2] = SWAP, INC, [5] = ASR, LSR, ROR, [10] = DEC};
    static const uint8_t branches[2][8] = {{BRCS, BREQ, BRMI, LEAVE, BRLT}, {BRCC, BRNE, BRPL, LEAVE, BRGE}};
    const uint8_t d = opcode >> 4 & 31, r = (opcode >> 5 & 16) | (opcode & 15), skipped = checked.kind == SKIP ? 1 : 2;
    if (checked.kind == FORBIDDEN || checked.kind == ENDLESS)
        return (struct op){LEAVE};
    if (checked.kind == LOAD || checked.kind == STORE)
        return transfer(opcode, checked);
    if (opcode >> 8 == 0x01)
        return (struct op){.action = MOVW, .d = (opcode >> 4 & 15) * 2, .r = (opcode & 15) * 2};
    if (opcode < 0x3000)
        return (struct op){.action = on_two_registers[opcode >> 10], .d = d, .r = r, .words = skipped};
    if (on_a_constant[opcode >> 12])
        return (struct op){.action = on_a_constant[opcode >> 12], .d = d | 16, .r = (opcode >> 4 & 0xf0) | (r & 15)};
    if ((opcode & 0xe000) == 0xc000) /* rjmp, rcall */
        return (struct op){
            .action = opcode & 0x1000 ? CALL : JUMP, .words = 1, .target = word + 1 + ((int16_t)(opcode << 4) >> 4)};
    if ((opcode & 0xfffd) == 0x940c) /* jmp, call */
        return (struct op){.action = opcode & 2 ? CALL : JUMP, .words = 2, .target = next};
    if ((opcode & 0xf800) == 0xf000)
        return (struct op){
            .action = branches[opcode >> 10 & 1][opcode & 7], .target = word + 1 + ((int16_t)(opcode << 6) >> 9)};
    if ((opcode & 0xfc00) == 0xfc00)
        return (struct op){.action = opcode & 0x200 ? SBRS : SBRC, .d = d, .r = 1 << (opcode & 7), .words = skipped};
    if ((opcode & 0xfe00) == 0x9600)
        return (struct op){
            .action = opcode & 0x100 ? SBIW : ADIW, .d = 24 + (d & 3) * 2, .r = (opcode >> 2 & 0x30) | (r & 15)};
    if ((opcode & 0xfc00) == 0x9c00)
        return (struct op){.action = MUL, .d = d, .r = r};
    if ((opcode & 0xfc0f) == 0x900f)
        return (struct op){.action = opcode & 0x200 ? DO_PUSH : DO_POP, .d = d};
    if ((opcode & 0xfe0e) == 0x9004)
        return (struct op){.action = LPM, .d = d, .step = opcode & 1};
    if (opcode == 0x9508)
        return (struct op){.action = RET};
    return (struct op){.action = (opcode & 0xfe00) == 0x9400 ? on_one_register[opcode & 15] : LEAVE, .d = d};
}

static inline uint16_t pair_at(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static inline void set_pair(uint8_t *bytes, uint16_t value)
{
    bytes[0] = value;
    bytes[1] = value >> 8;
}

void direct_begin(const struct machine *machine)
{
    const uint32_t words = machine->program_bytes / 2;
    if (!(ops = calloc(words, sizeof *ops)))
        exit(EXIT_FAILURE);
    for (uint32_t word = 0; word + LAST_WORDS < words; word++) {
        const uint8_t *code = machine->avr->flash + 2 * word;
        const struct op op = translate(word, pair_at(code), pair_at(code + 2), machine->program[word]);
        const int has_target = op.action == JUMP || op.action == CALL || op.action >= BRCS;
        if (!has_target || (op.target > 0 && op.target < words))
            ops[word] = op;
    }
}

/* Each sets the flags from the operands a and b and from the result x. The sign flag S is `less`. */
#define RESULT(overflow) (v = (overflow), n = x >> 7 & 1, less = n ^ v)
#define ADDED() (h = (a ^ b ^ x) >> 4 & 1, c = x >> 8, RESULT(((a ^ x) & (b ^ x)) >> 7 & 1))
#define SUBTRACTED() (h = (a ^ b ^ x) >> 4 & 1, c = x >> 8 & 1, RESULT(((a ^ b) & (a ^ x)) >> 7 & 1))
#define SHIFTED() (c = a & 1, RESULT(x >> 7 ^ c))

/* Each ends an instruction of so many cycles. Jumping from every one separately lets the host predict the next. */
#define GO(to, cycles) do { left -= (cycles); op = (to); if (left <= 0) goto done; goto *labels[op->action]; } while (0)
#define NEXT(cycles) GO(op + 1, cycles)
#define KEEP() do { *rd = x; z = !(uint8_t)x; NEXT(1); } while (0)
#define BRANCH(condition) do { if (condition) GO(ops + op->target, 2); NEXT(1); } while (0)
#define SKIP_IF(condition) do { if (condition) GO(op + 1 + op->words, 1 + op->words); NEXT(1); } while (0)
#define rd (&data[op->d])
#define AT(action) [action] = &&action

int direct_run(struct machine *machine, uint64_t until)
{
    static const void *const labels[] = {
        [LEAVE] = &&done, AT(MOV), AT(MOVW), AT(LDI), AT(ADD), AT(ADC), AT(SUB), AT(SBC), AT(CP), AT(CPC), AT(SUBI),
        AT(SBCI), AT(CPI), AT(AND), AT(OR), AT(EOR), AT(ANDI), AT(ORI), AT(COM), AT(SWAP), AT(INC), AT(DEC), AT(ASR),
        AT(LSR), AT(ROR), AT(ADIW), AT(SBIW), AT(MUL), AT(LD), AT(LDS), AT(ST), AT(STS), AT(LPM), AT(DO_PUSH),
        AT(DO_POP), AT(JUMP), AT(CALL), AT(RET), AT(CPSE), AT(SBRC), AT(SBRS), AT(BRCS), AT(BRCC), AT(BREQ), AT(BRNE),
        AT(BRMI), AT(BRPL), AT(BRLT), AT(BRGE),
    };
    avr_t *avr = machine->avr;
    const struct op *op = ops + avr->pc / 2;
    const struct ram_map ram = machine->ram;
    /* Above this, the stack is known to be sound and to set no new record. */
    const uint32_t floor = ram.stack_low > ram.heap_end ? ram.stack_low : ram.heap_end, size = avr->address_size;
    uint8_t *const data = avr->data, *const flags = avr->sreg;
    uint32_t sp = pair_at(data + R_SPL), a, b, x;
    if (op->action == LEAVE || until <= avr->cycle || sp + 1 < floor || sp >= ram.stack_end)
        return 0;
    uint8_t c = flags[S_C], z = flags[S_Z], n = flags[S_N], v = flags[S_V], less = flags[S_S], h = flags[S_H];
    int64_t left = until - avr->cycle;
    goto *labels[op->action];

MOV:  *rd = data[op->r]; NEXT(1);
MOVW: set_pair(rd, pair_at(data + op->r)); NEXT(1);
LDI:  *rd = op->r; NEXT(1);
ADD:  a = *rd; b = data[op->r]; x = a + b; ADDED(); KEEP();
ADC:  a = *rd; b = data[op->r]; x = a + b + c; ADDED(); KEEP();
SUB:  a = *rd; b = data[op->r]; x = a - b; SUBTRACTED(); KEEP();
SUBI: a = *rd; b = op->r; x = a - b; SUBTRACTED(); KEEP();
SBC:  a = *rd; b = data[op->r]; *rd = x = a - b - c; SUBTRACTED(); z &= !(uint8_t)x; NEXT(1);
SBCI: a = *rd; b = op->r; *rd = x = a - b - c; SUBTRACTED(); z &= !(uint8_t)x; NEXT(1);
CP:   a = *rd; b = data[op->r]; x = a - b; SUBTRACTED(); z = !x; NEXT(1);
CPI:  a = *rd; b = op->r; x = a - b; SUBTRACTED(); z = !x; NEXT(1);
CPC:  a = *rd; b = data[op->r]; x = a - b - c; SUBTRACTED(); z &= !(uint8_t)x; NEXT(1);
AND:  x = *rd & data[op->r]; RESULT(0); KEEP();
ANDI: x = *rd & op->r; RESULT(0); KEEP();
OR:   x = *rd | data[op->r]; RESULT(0); KEEP();
ORI:  x = *rd | op->r; RESULT(0); KEEP();
EOR:  x = *rd ^ data[op->r]; RESULT(0); KEEP();
COM:  x = *rd ^ 0xff; c = 1; RESULT(0); KEEP();
SWAP: *rd = *rd << 4 | *rd >> 4; NEXT(1);
INC:  x = *rd + 1; RESULT(x == 0x80); KEEP();
DEC:  x = *rd - 1; RESULT(x == 0x7f); KEEP();
ASR:  a = *rd; x = a >> 1 | (a & 0x80); SHIFTED(); KEEP();
LSR:  a = *rd; x = a >> 1; SHIFTED(); KEEP();
ROR:  a = *rd; x = a >> 1 | c << 7; SHIFTED(); KEEP();
ADIW: a = pair_at(rd); b = a + op->r; v = (~a & b) >> 15 & 1; goto wide;
SBIW: a = pair_at(rd); b = a - op->r; v = (a & ~b) >> 15 & 1;
wide: set_pair(rd, b); c = b >> 16 & 1; z = !(uint16_t)b; x = b >> 8; RESULT(v); NEXT(2);
MUL:  x = *rd * data[op->r]; set_pair(data, x); c = x >> 15; z = !x; NEXT(2);

#define IS_RAM(address) ((address) - ram.start < ram.stack_end - ram.start)
#define IS_IN_USE(address) (IS_RAM(address) && ((address) < ram.heap_end || (address) > sp))
LD:
    a = pair_at(data + op->r);
    x = (uint16_t)(a + op->offset);
    if (!IS_RAM(x))
        goto done;
    if (op->step)
        set_pair(data + op->r, a + op->step);
    *rd = data[x];
    NEXT(2);
ST:
    a = pair_at(data + op->r);
    x = (uint16_t)(a + op->offset);
    if (!IS_IN_USE(x))
        goto done;
    data[x] = *rd;
    if (op->step)
        set_pair(data + op->r, a + op->step);
    NEXT(2);
LDS:
    if (!IS_RAM(op->offset))
        goto done;
    *rd = data[op->offset];
    GO(op + 2, 2);
STS:
    if (!IS_IN_USE(op->offset))
        goto done;
    data[op->offset] = *rd;
    GO(op + 2, 2);
LPM:
    if ((x = pair_at(data + R_ZL)) > avr->flashend)
        goto done;
    if (op->step)
        set_pair(data + R_ZL, x + 1);
    *rd = avr->flash[x];
    NEXT(3);
DO_PUSH:
    if (sp < floor)
        goto done;
    data[sp--] = *rd;
    NEXT(2);
DO_POP:
    if (sp + 1 >= ram.stack_end)
        goto done;
    *rd = data[++sp];
    NEXT(2);
CALL:
    if (sp + 1 < floor + size)
        goto done;
    for (x = op - ops + op->words, a = size; a; a--, x >>= 8)
        data[sp--] = x;
    GO(ops + op->target, op->words + size);
RET:
    if (sp + size >= ram.stack_end)
        goto done;
    for (x = 0, a = 1; a <= size; a++)
        x = x << 8 | data[sp + a];
    if (x == 0 || x >= machine->program_bytes / 2)
        goto done;
    sp += size;
    GO(ops + x, 2 + size);

JUMP: GO(ops + op->target, 1 + op->words);
CPSE: SKIP_IF(*rd == data[op->r]);
SBRC: SKIP_IF(!(*rd & op->r));
SBRS: SKIP_IF(*rd & op->r);
BRCS: BRANCH(c);
BRCC: BRANCH(!c);
BREQ: BRANCH(z);
BRNE: BRANCH(!z);
BRMI: BRANCH(n);
BRPL: BRANCH(!n);
BRLT: BRANCH(less);
BRGE: BRANCH(!less);

done:
    flags[S_C] = c, flags[S_Z] = z, flags[S_N] = n, flags[S_V] = v, flags[S_S] = less, flags[S_H] = h;
    set_pair(data + R_SPL, sp);
    avr->pc = 2 * (op - ops);
    const int has_run = until - left != avr->cycle;
    avr->cycle = until - left;
    return has_run;
}
