; CIRCLE, and DRAW with an angle. Both are polygons, whose corners the ROM finds by turning a step
; vector (u, v) through a fixed angle. Its rounding decides pixels, so the exact routines do the
; same sums in the same order.

CIRCLE_STACKED equ $232d ; CIRCLE and DRAW, once their numbers are on the calculator's stack
DRAW_ARC_STACKED equ $2394

; circle_exact [small]: the same, by the ROM.
; In: HL = the address of x, y and the radius.  Changes: all.
circle_exact:
        jr circle_by_rom

; circle_exact: any circle.
; In: HL = the address of x, y and the radius.  Changes: all.
circle_exact:
        call arc_arguments
        ld hl,arc_angle
        call num_load
        call num_abs
        call below_one
        jr c,_dot
        ld bc,arc_size
        call num_store
        ld hl,_two_pi
        ld de,arc_angle
        call num_copy
        ld hl,arc_size
        call num_load
        call arc_divide
        ld hl,arc_size
        call num_load
        ld bc,arc_half_sine
        call num_multiply
        ld bc,arc_v
        call num_store
        cp $80
        jr c,_dot
        ld bc,arc_end_y
        call num_subtract_from
        ld bc,arc_end_y
        call num_store
        ld bc,arc_y
        call num_store
        ld hl,arc_end_x
        call num_load
        ld bc,arc_size
        call num_add
        ld bc,arc_end_x
        call num_store
        ld bc,arc_x
        call num_store
        call num_to_byte
        ld (COORDS),a
        ld hl,arc_y             ; rounded only now, because either sum may give report 6 first
        call num_load
        call num_to_byte
        ld (COORDS+1),a
        ld hl,arc_v
        inc (hl)
        xor a
        ld h,a
        ld l,a
        ld bc,arc_u
        call num_store
        jr arc_sides
_dot:
        call arc_magnitudes
        jp plot
_two_pi:
        defb $83,$a2,$da,$0f,$49

; circle_by_rom: have the ROM finish a CIRCLE statement.
; In: HL = the address of x, y and the radius.  Changes: all.
circle_by_rom:
        ld b,3
        call stack_numbers
        call channel_forget
        jp CIRCLE_STACKED

; draw_arc [small]: the same, by the ROM.
; In: HL = the address of dx, dy and the angle.  Changes: all.
draw_arc:
        ld b,3
        call stack_numbers
        call channel_forget
        jp DRAW_ARC_STACKED

; draw_arc: finish a DRAW statement that has an angle.
; In: HL = the address of dx, dy and the angle.  Changes: all.
draw_arc:
        call arc_arguments
        ld hl,arc_angle
        call num_load
        call half_sine
        call num_test
        jr z,arc_straight
        ld bc,arc_v             ; the sine of half the whole angle
        call num_store
        ld hl,arc_end_x
        call num_load
        call num_abs
        ld bc,arc_u
        call num_store
        ld hl,arc_end_y
        call num_load
        call num_abs
        ld bc,arc_u
        call num_add
        ld bc,arc_v
        call num_divide
        call num_abs
        call below_one
        jr c,arc_straight
        call arc_divide
        ld hl,arc_half_sine
        call num_load
        ld bc,arc_v             ; a side's length over the chord's
        call num_divide
        ld bc,arc_size
        call num_store
        ld bc,arc_end_x
        call num_multiply
        ld bc,arc_u
        call num_store
        ld hl,arc_size
        call num_load
        ld bc,arc_end_y
        call num_multiply
        ld bc,arc_v
        call num_store
        ld hl,arc_step          ; the first side is the chord, scaled and turned back
        call num_load
        ld bc,arc_angle
        call num_subtract_from
        call halve
        ld bc,arc_angle
        call num_store
        call num_sin
        ld bc,arc_x
        call num_store
        ld hl,arc_angle
        call num_load
        call num_cos
        ld bc,arc_y
        call num_store
        call _turn_back
        call num_abs
        ld bc,arc_size
        call num_store
        ld hl,arc_u
        call num_load
        call num_abs
        ld bc,arc_size
        call num_add
        call below_one
        jr c,arc_straight
        ld a,(COORDS)
        call from_byte
        ld bc,arc_x
        call num_store
        ld bc,arc_end_x
        call num_add
        ld bc,arc_end_x
        call num_store
        ld a,(COORDS+1)
        call from_byte
        ld bc,arc_y
        call num_store
        ld bc,arc_end_y
        call num_add
        ld bc,arc_end_y
        call num_store
        jr arc_sides
_turn_back:
        ld hl,arc_u
        call num_load
        ld bc,arc_x
        call num_multiply
        ld bc,arc_size
        call num_store
        ld hl,arc_u
        call num_load
        ld bc,arc_y
        call num_multiply
        ld bc,arc_u
        call num_store
        ld hl,arc_v
        call num_load
        ld bc,arc_x
        call num_multiply
        ld bc,arc_u
        call num_add
        ld bc,arc_u
        call num_store
        ld hl,arc_v
        call num_load
        ld bc,arc_y
        call num_multiply
        ld bc,arc_size
        call num_subtract
        ld bc,arc_v
        jp num_store

; arc_sides: draw the polygon from (arc_x, arc_y) to (arc_end_x, arc_end_y).
; Changes: all.
arc_sides:
        call line_in_temporary
        if WITH_SHORT_CUTS
        load_number arc_sine
        call fill_sixteenths
        ld hl,sixteenths
        ld de,arc_sixteenths
        ld bc,16*15+5
        ldir
        load_number arc_cosine
        call fill_sixteenths
        endif
        ld hl,arc_count
        dec (hl)
_side:
        load_number arc_x
        ld bc,arc_u
        call num_add
        store_number arc_x
        load_number arc_y
        ld bc,arc_v
        call num_add
        store_number arc_y
        call _distances
        call draw_line
        ld hl,arc_count
        dec (hl)
        jp z,_last
        times_steady arc_v,arc_sine,arc_sixteenths
        store_number arc_size
        times_steady arc_u,arc_sine,arc_sixteenths
        store_number arc_step
        times_steady arc_u,arc_cosine,sixteenths
        ld bc,arc_size
        call num_subtract
        store_number arc_u
        times_steady arc_v,arc_cosine,sixteenths
        ld bc,arc_step
        call num_add
        store_number arc_v
        jp _side
_last:
        ld hl,arc_end_x
        ld de,arc_x
        ld bc,10
        ldir
        call _distances
        jp draw
_distances:                     ; from COORDS to the corner
        ld a,(COORDS)
        ld bc,arc_x
        call _distance
        ld (arc_pair),bc
        ld a,(COORDS+1)
        ld bc,arc_y
        call _distance
        jr arc_paired
_distance:
        ld l,a
        ld h,0
        call negate_word
        xor a
        call num_add
        jr signed_magnitude

; arc_sixteenths: the table of arc_sine, while `sixteenths` has that of arc_cosine.
        align 256
arc_sixteenths:
        defs 256

; arc_straight: finish a DRAW whose arc is too slight to bend.
; Changes: all.
arc_straight:
        call arc_magnitudes
        jp draw

; arc_magnitudes: round the statement's first two numbers.
; Out: E and D = their magnitudes, C and B = their signs.  Changes: all.
arc_magnitudes:
        load_number arc_end_x
        call signed_magnitude
        ld (arc_pair),bc
        load_number arc_end_y
        call signed_magnitude

; arc_paired: put two rounded numbers together.
; In: arc_pair and BC, as signed_magnitude gave them.  Out: as for arc_magnitudes.  Changes: all.
arc_paired:
        ld d,b
        ld b,c
        ld hl,(arc_pair)
        ld e,h
        ld c,l
        ret

; signed_magnitude: round a number, or give report B.
; In: A,DEHL.  Out: B = its magnitude, C = its sign.  Changes: all.
signed_magnitude:
        call num_to_magnitude
        ld b,a
        sbc a,a
        or 1
        ld c,a
        ret

; arc_divide: choose the number of sides, and work out the turn between two of them.
; In: A,DEHL = the curve's size, and arc_angle.  Changes: all.
arc_divide:
        call arc_sides_wanted
        ld a,l
        and $fc
        add a,4
        jr c,_most
        inc h
        dec h
        jr z,_counted
_most:
        ld a,252
_counted:
        ld (arc_count),a
        call from_byte
        ld bc,arc_angle
        call num_divide_into
        ld bc,arc_step
        call num_store
        call num_sin
        ld bc,arc_sine
        call num_store
        ld hl,arc_step
        call num_load
        call half_sine
        ld bc,arc_half_sine
        call num_store
        call num_square
        ld c,1
        call num_scale
        ld bc,whole_one
        call num_subtract
        call num_negate
        ld bc,arc_cosine
        jp num_store

; arc_sides_wanted: arc_sides_exactly, by rough arithmetic if that settles it.
; In: A,DEHL = the curve's size, and arc_angle.  Out: HL.  Changes: all.
arc_sides_wanted:
        store_number arc_step
        call rough_load
        call rough_root
        ld hl,arc_angle
        call num_load
        call halve
        call rough_multiply
        call rough_abs
        ld hl,256               ; more than the error of a root and a product
        call rough_round
        push hl
        call rough_sure
        pop hl
        or a
        ret nz
        ld hl,arc_step
        call num_load

; arc_sides_wanted [small]: arc_sides_exactly.
; In: A,DEHL = the curve's size, and arc_angle.  Out: HL.  Changes: all.
arc_sides_wanted:

; arc_sides_exactly: the angle times half the root of the size, rounded; or 256 or more.
; In: A,DEHL = the curve's size, and arc_angle.  Out: HL.  Changes: all.
arc_sides_exactly:
        call num_sqr
        ld bc,_two
        call num_divide_into
        ld bc,arc_angle
        call num_divide_into
        call num_abs
        cp $89
        jp c,num_to_word
        ld h,a
        ret
_two:
        defb 0,2,0

; half_sine: the sine of half a number.
; In and out: A,DEHL.  Changes: all.
half_sine:
        call halve
        jp num_sin

; halve: half a number.
; In and out: A,DEHL.  Changes: all.
halve:
        ld c,-1
        jp num_scale

; from_byte: a byte as a general number.
; In: A.  Out: A,DEHL.  Changes: AF, HL.
from_byte:
        ld l,a
        xor a
        ld h,a
        ret

; below_one: whether a number that is not negative is less than 1.
; In: A,DEHL, which is kept.  Out: carry if so.  Changes: F.
below_one:
        or a
        jr nz,_floating
        cp h
        jr c,_whole
        cp l
_whole: ccf
        ret
_floating:
        cp $81
        ret

; arc_arguments: take the statement's three numbers.
; In: HL = their address.  Changes: F, BC, DE, HL.
arc_arguments:
        ld de,arc_end_x
        ld bc,15
        ldir
        ret

; arc_end_x: the numbers of a curve. Each x is followed by its y, and arc_size by arc_step.
arc_end_x:
        defs 5
arc_end_y:
        defs 5
arc_angle:
        defs 5
arc_x:
        defs 5
arc_y:
        defs 5
arc_u:
        defs 5
arc_v:
        defs 5
arc_size:
        defs 5
arc_step:
        defs 5
arc_sine:
        defs 5
arc_cosine:
        defs 5
arc_half_sine:
        defs 5
arc_pair:
        defs 2
arc_count:
        defs 1
