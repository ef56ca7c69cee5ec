#include "direct.h"

#include <stdlib.h>
#include <string.h>

enum action {
    LEAVE, NOP, MOV, MOVW, LDI, ADD, ADC, SUB, SBC, CP, CPC, SUBI, SBCI, CPI, AND, OR, EOR, ANDI, ORI, COM, NEG, SWAP,
    INC, DEC, ASR, LSR, ROR, ADIW, SBIW, MUL, MULS, MULSU, BST, BLD, CLI, IN_SREG, OUT_SREG, IN_SP, OUT_SP,
    LD, LD_STEP, LDS, ST, ST_STEP, STS, LPM, DO_PUSH, DO_POP, IJMP, ICALL, RET, CPSE, SBRC, SBRS,
    JUMP, CALL, BRCS, BRCC, BREQ, BRNE, BRMI, BRPL, BRLT, BRGE, BRTS, BRTC,
};

struct op {
    const void *code;     /* where direct_run carries it out */
    uint8_t action, d, r; /* r is a second register, a constant, a mask, a shift or a pointer's low register */
    union {
        uint8_t words;    /* its length; for a skip, that of the instruction to be skipped */
        int8_t step;      /* what is added to the pointer */
    };
    union {
        uint16_t offset;  /* from the pointer, or else the address itself */
        uint32_t target;  /* in words */
    };
};

/* No instruction here can run off the end of the program, since these last words are left to the guard. */
enum { LAST_WORDS = 3 };

static struct op *ops;

static struct op transfer(uint16_t opcode, struct instruction checked)
{
    const uint8_t d = opcode >> 4 & 31, mode = (opcode & 0xf000) == 0x9000 ? opcode & 3 : 0;
    const int is_load = checked.kind == LOAD;
    if ((opcode & 0xf000) == 0xb000) { /* in, out */
        if (checked.offset == R_SPL || checked.offset == R_SPH)
            return (struct op){.action = is_load ? IN_SP : OUT_SP, .d = d, .r = 8 * (checked.offset - R_SPL)};
        return (struct op){.action = checked.offset != R_SREG ? LEAVE : is_load ? IN_SREG : OUT_SREG, .d = d};
    }
    if (!checked.operand)
        return (struct op){.action = is_load ? LDS : STS, .d = d, .offset = checked.offset};
    const int8_t step = mode == 1 ? 1 : mode == 2 ? -1 : 0;
    const enum action action = step ? (is_load ? LD_STEP : ST_STEP) : is_load ? LD : ST;
    return (struct op){.action = action, .d = d, .r = checked.operand, .step = step, .offset = checked.offset};
}

static struct op translate(uint32_t word, uint16_t opcode, uint16_t next, struct instruction checked)
{
    static const uint8_t on_two_registers[12] = {LEAVE, CPC, SBC, ADD, CPSE, CP, SUB, ADC, AND, EOR, OR, MOV};
    static const uint8_t on_a_constant[16] = {[3] = CPI, SBCI, SUBI, ORI, ANDI, [14] = LDI};
    static const uint8_t on_one_register[16] = {COM, NEG, SWAP, INC, [5] = ASR, LSR, ROR, [10] = DEC};
    static const uint8_t branches[2][8] = {
        {BRCS, BREQ, BRMI, LEAVE, BRLT, LEAVE, BRTS}, {BRCC, BRNE, BRPL, LEAVE, BRGE, LEAVE, BRTC}};
    const uint8_t d = opcode >> 4 & 31, r = (opcode >> 5 & 16) | (opcode & 15), skipped = checked.kind == SKIP ? 1 : 2;
    if (checked.kind == FORBIDDEN || checked.kind == ENDLESS)
        return (struct op){.action = LEAVE};
    if (checked.kind == LOAD || checked.kind == STORE)
        return transfer(opcode, checked);
    if (opcode >> 8 == 0x01)
        return (struct op){.action = MOVW, .d = (opcode >> 4 & 15) * 2, .r = (opcode & 15) * 2};
    if (opcode >> 8 == 0x02 || (opcode & 0xff88) == 0x0300)
        return (struct op){.action = opcode & 0x100 ? MULSU : MULS, .d = 16 + (d & 15), .r = 16 + (r & 15)};
    if (opcode == 0x0000 || opcode == 0x94f8)
        return (struct op){.action = opcode ? CLI : NOP};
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
    if ((opcode & 0xfc00) == 0xf800)
        return (struct op){.action = opcode & 0x200 ? BST : BLD, .d = d, .r = opcode & 7};
    if ((opcode & 0xfeef) == 0x9409) /* r says whether EIND counts */
        return (struct op){.action = opcode & 0x100 ? ICALL : IJMP, .r = opcode >> 4 & 1, .words = 1};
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
        if (op.action < JUMP || (op.target > 0 && op.target < words))
            ops[word] = op;
    }
}

/* Most flags are never read, so each is kept in the form that is cheapest to make. Z is set if the low byte of z is 0.
   N is bit 7 of n. h and v hold the carries into each bit of a sum, from which H and V follow. S is always N ^ V. */
#define Z (!(uint8_t)z)
#define N (n >> 7 & 1)
#define V ((v >> 7 ^ v >> 8) & 1)
#define H (h >> 4 & 1)
#define SUMMED() (h = v = a ^ b ^ x, c = x >> 8 & 1, n = x)
#define SHIFTED() (c = a & 1, v = (x & 0x80) | c << 8, n = x)
#define LOGICAL() (v = 0, n = x)

/* Each ends an instruction of so many cycles. Jumping from every one separately lets the host predict the next. */
#define GO(to, cycles) do { left -= (cycles); op = (to); if (left <= 0) goto done; goto *op->code; } while (0)
#define NEXT(cycles) GO(op + 1, cycles)
#define KEEP() do { *rd = z = x; NEXT(1); } while (0)
#define BRANCH(condition) do { if (condition) GO(ops + op->target, 2); NEXT(1); } while (0)
#define SKIP_IF(condition) do { if (condition) GO(op + 1 + op->words, 1 + op->words); NEXT(1); } while (0)
#define rd (&data[op->d])
#define AT(action) [action] = &&action

int direct_run(struct machine *machine, uint64_t until, int is_interrupt_waiting)
{
    static const void *const labels[] = {
        [LEAVE] = &&done, AT(NOP), AT(MOV), AT(MOVW), AT(LDI), AT(ADD), AT(ADC), AT(SUB), AT(SBC), AT(CP), AT(CPC),
        AT(SUBI), AT(SBCI), AT(CPI), AT(AND), AT(OR), AT(EOR), AT(ANDI), AT(ORI), AT(COM), AT(NEG), AT(SWAP), AT(INC),
        AT(DEC), AT(ASR), AT(LSR), AT(ROR), AT(ADIW), AT(SBIW), AT(MUL), AT(MULS), AT(MULSU), AT(BST), AT(BLD), AT(CLI),
        AT(IN_SREG), AT(OUT_SREG), AT(IN_SP), AT(OUT_SP), AT(LD), AT(LD_STEP), AT(LDS), AT(ST), AT(ST_STEP), AT(STS),
        AT(LPM), AT(DO_PUSH), AT(DO_POP), AT(IJMP), AT(ICALL), AT(RET), AT(CPSE), AT(SBRC), AT(SBRS), AT(JUMP),
        AT(CALL), AT(BRCS), AT(BRCC), AT(BREQ), AT(BRNE), AT(BRMI), AT(BRPL), AT(BRLT), AT(BRGE), AT(BRTS), AT(BRTC),
    };
    avr_t *avr = machine->avr;
    const uint32_t words = machine->program_bytes / 2;
    if (!ops->code)
        for (uint32_t word = 0; word < words; word++)
            ops[word].code = labels[ops[word].action];
    const struct op *op = ops + avr->pc / 2;
    const struct ram_map ram = machine->ram;
    /* Above this, the stack is known to be sound and to set no new record. */
    const uint32_t floor = ram.stack_low > ram.heap_end ? ram.stack_low : ram.heap_end, size = avr->address_size;
    uint8_t *const data = avr->data, *const flags = avr->sreg;
    uint32_t sp = pair_at(data + R_SPL), a, b, x;
    if (op->action == LEAVE || until <= avr->cycle || sp + 1 < floor || sp >= ram.stack_end)
        return 0;
    if ((is_interrupt_waiting && flags[S_I]) || flags[S_S] != (flags[S_N] ^ flags[S_V]))
        return 0;
    uint32_t c = flags[S_C], z = !flags[S_Z], n = flags[S_N] << 7, v = flags[S_V] << 7, h = flags[S_H] << 4;
    int64_t left = until - avr->cycle;
    goto *op->code;

NOP:  NEXT(1);
MOV:  *rd = data[op->r]; NEXT(1);
MOVW: memmove(rd, data + op->r, 2); NEXT(1);
LDI:  *rd = op->r; NEXT(1);
ADD:  a = *rd; b = data[op->r]; x = a + b; SUMMED(); KEEP();
ADC:  a = *rd; b = data[op->r]; x = a + b + c; SUMMED(); KEEP();
SUB:  a = *rd; b = data[op->r]; x = a - b; SUMMED(); KEEP();
SUBI: a = *rd; b = op->r; x = a - b; SUMMED(); KEEP();
NEG:  a = 0; b = *rd; x = a - b; SUMMED(); KEEP();
SBC:  a = *rd; b = data[op->r]; *rd = x = a - b - c; SUMMED(); z |= x; NEXT(1);
SBCI: a = *rd; b = op->r; *rd = x = a - b - c; SUMMED(); z |= x; NEXT(1);
CP:   a = *rd; b = data[op->r]; z = x = a - b; SUMMED(); NEXT(1);
CPI:  a = *rd; b = op->r; z = x = a - b; SUMMED(); NEXT(1);
CPC:  a = *rd; b = data[op->r]; x = a - b - c; SUMMED(); z |= x; NEXT(1);
AND:  x = *rd & data[op->r]; LOGICAL(); KEEP();
ANDI: x = *rd & op->r; LOGICAL(); KEEP();
OR:   x = *rd | data[op->r]; LOGICAL(); KEEP();
ORI:  x = *rd | op->r; LOGICAL(); KEEP();
EOR:  x = *rd ^ data[op->r]; LOGICAL(); KEEP();
COM:  x = *rd ^ 0xff; c = 1; LOGICAL(); KEEP();
SWAP: *rd = *rd << 4 | *rd >> 4; NEXT(1);
INC:  a = *rd; n = x = a + 1; v = a ^ x; KEEP();
DEC:  a = *rd; n = x = a - 1; v = a ^ x; KEEP();
ASR:  a = *rd; x = a >> 1 | (a & 0x80); SHIFTED(); KEEP();
LSR:  a = *rd; x = a >> 1; SHIFTED(); KEEP();
ROR:  a = *rd; x = a >> 1 | c << 7; SHIFTED(); KEEP();
BST:  flags[S_T] = *rd >> op->r & 1; NEXT(1);
BLD:  *rd = (*rd & ~(1 << op->r)) | flags[S_T] << op->r; NEXT(1);

#define WIDE() do { set_pair(rd, x); c = x >> 16 & 1; n = x >> 8; z = x | n; v = (a ^ x) >> 8; NEXT(2); } while (0)
#define PRODUCT() do { set_pair(data, x); c = x >> 15 & 1; z = x | x >> 8; NEXT(2); } while (0)
ADIW:  a = pair_at(rd); x = a + op->r; WIDE();
SBIW:  a = pair_at(rd); x = a - op->r; WIDE();
MUL:   x = *rd * data[op->r]; PRODUCT();
MULS:  x = (int8_t)*rd * (int8_t)data[op->r]; PRODUCT();
MULSU: x = (int8_t)*rd * data[op->r]; PRODUCT();

CLI:
    flags[S_I] = 0;
    NEXT(1);
IN_SREG:
    *rd = c | Z << S_Z | N << S_N | V << S_V | (N ^ V) << S_S | H << S_H | flags[S_T] << S_T | flags[S_I] << S_I;
    NEXT(1);
OUT_SREG:
    x = *rd;
    /* The guard sees to the instruction that must run between enabling interrupts and taking one. */
    if ((x >> S_I && (is_interrupt_waiting || left == 1)) || (x >> S_N ^ x >> S_V ^ x >> S_S) & 1)
        goto done;
    c = x & 1, z = ~x & 1 << S_Z, n = x << (7 - S_N), v = (x >> S_V & 1) << 7, h = x >> (S_H - 4);
    flags[S_T] = x >> S_T & 1;
    flags[S_I] = x >> S_I;
    NEXT(1);
IN_SP:
    *rd = sp >> op->r;
    NEXT(1);
OUT_SP:
    x = (sp & 0xff00 >> op->r) | *rd << op->r;
    if (x + 1 < floor || x >= ram.stack_end)
        goto done;
    sp = x;
    NEXT(1);

#define IS_RAM(address) ((address) - ram.start < ram.stack_end - ram.start)
#define IS_IN_USE(address) (IS_RAM(address) && ((address) < ram.heap_end || (address) > sp))
#define POINT(is_allowed) a = pair_at(data + op->r); x = (uint16_t)(a + op->offset); if (!is_allowed(x)) goto done
LD:      POINT(IS_RAM); *rd = data[x]; NEXT(2);
LD_STEP: POINT(IS_RAM); set_pair(data + op->r, a + op->step); *rd = data[x]; NEXT(2);
ST:      POINT(IS_IN_USE); data[x] = *rd; NEXT(2);
ST_STEP: POINT(IS_IN_USE); data[x] = *rd; set_pair(data + op->r, a + op->step); NEXT(2);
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

#define AIM() b = pair_at(data + R_ZL) | (op->r ? data[avr->eind] << 16 : 0); if (b == 0 || b >= words) goto done
#define CALL_TO(target) \
    if (sp + 1 < floor + size) goto done; \
    x = op - ops + op->words; data[sp] = x; data[sp - 1] = x >> 8; \
    if (size == 3) data[sp - 2] = x >> 16; \
    sp -= size; GO(ops + (target), op->words + size)
IJMP:  AIM(); GO(ops + b, 2);
ICALL: AIM(); CALL_TO(b);
CALL:  CALL_TO(op->target);
RET:
    if (sp + size >= ram.stack_end)
        goto done;
    x = data[sp + 1] << 8 | data[sp + 2];
    if (size == 3)
        x = x << 8 | data[sp + 3];
    if (x == 0 || x >= words)
        goto done;
    sp += size;
    GO(ops + x, 2 + size);

JUMP: GO(ops + op->target, 1 + op->words);
CPSE: SKIP_IF(*rd == data[op->r]);
SBRC: SKIP_IF(!(*rd & op->r));
SBRS: SKIP_IF(*rd & op->r);
BRCS: BRANCH(c);
BRCC: BRANCH(!c);
BREQ: BRANCH(Z);
BRNE: BRANCH(!Z);
BRMI: BRANCH(N);
BRPL: BRANCH(!N);
BRLT: BRANCH(N != V);
BRGE: BRANCH(N == V);
BRTS: BRANCH(flags[S_T]);
BRTC: BRANCH(!flags[S_T]);

done:
    flags[S_C] = c, flags[S_Z] = Z, flags[S_N] = N, flags[S_V] = V, flags[S_S] = N ^ V, flags[S_H] = H;
    set_pair(data + R_SPL, sp);
    avr->pc = 2 * (op - ops);
    const int has_run = until - left != avr->cycle;
    avr->cycle = until - left;
    return has_run;
}
