; CIRCLE, in fixed point. The ROM draws a polygon of n sides, whose corner m is within a millionth
; of a pixel of (x + r - r cos (pi/n) + r cos t, y + r sin t), where t = (2m+1) pi/n. Here that
; comes from a table, in numbers of the form A.HL, and is out by less than 1/512. If that leaves any
; corner's pixel in doubt, circle_exact takes over. It never does for whole numbers: the tests
; compare every whole radius with the ROM.

CIRCLE_CORNERS equ 32           ; at most

; circle [small]: the same, by the ROM.
; In: HL = the address of x, y and the radius.  Changes: all.
circle:
        jr circle_by_rom

; circle: finish a CIRCLE statement.
; In: HL = the address of x, y and the radius.  Changes: all.
circle:
        push hl
        call circle_corners
        pop hl
        jp c,circle_exact
        call line_in_temporary
        ld a,(circle_quarter)
        add a,a
        add a,a
        ld (circle_count),a
        ld hl,circle_xs-1
        ld (circle_next),hl
        ld e,a
        ld d,0
        add hl,de
        ld a,(hl)
        ld (COORDS),a
        ld e,circle_ys-circle_xs
        add hl,de
        ld a,(hl)
        ld (COORDS+1),a
_side:  ld hl,(circle_next)
        inc hl
        ld (circle_next),hl
        ld de,(COORDS)
        ld a,(hl)
        ld bc,circle_ys-circle_xs
        add hl,bc
        sub e                   ; the sides are short, so a corner off the screen is still found
        side_magnitude e,c
        ld a,(hl)
        sub d
        side_magnitude d,b
        call draw_line
        ld hl,circle_count
        dec (hl)
        jr nz,_side
        jp reset_colours

; circle_corners: work out circle_xs and circle_ys, modulo 256. The last corner is also the start.
; In: HL = the address of x, y and the radius.  Out: carry if they are in doubt.  Changes: all.
circle_corners:
        ld ix,circle_x
        ld c,0                  ; becomes 1 if any of the numbers has a fraction
        ld b,3
_argument:
        push bc
        push hl
        call _fixed_point
        ld (ix+0),l
        ld (ix+1),h
        ld (ix+2),a
        ld de,3
        pop hl
        pop bc
        ret c
        add ix,de
        ld a,(hl)
        cp 1
        sbc a,a
        inc a
        or c
        ld c,a
        ld e,5
        add hl,de
        djnz _argument
        ld (circle_doubt),a
        ld de,(circle_radius+1)
        ld a,d
        dec a
        sub c                   ; the ROM makes a dot of some radii between 1 and 2
        cp 88
        ccf
        ret c
        ld a,(circle_y+2)       ; the first corner must not be off the screen
        cp d
        ret c
        add a,256-176
        ret c
        ld hl,_least_radii
        ld ix,_sines
        ld c,b
_size:  inc c
        ld a,e
        sub (hl)
        ld b,a
        inc hl
        ld a,d
        sbc a,(hl)
        inc hl
        jr c,_sized
        or b
        scf
        ret z
        ld b,0
        add ix,bc
        add ix,bc
        jr _size
_sized: ld a,c
        ld (circle_quarter),a
        ld b,c
        ld hl,circle_sines
_product:
        push bc
        push hl
        call _radius_times
        ex de,hl
        pop hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),a
        inc hl
        pop bc
        djnz _product
        ld ix,circle_y
        call _start_rounding
        ld (circle_y),hl
        ld (circle_y+2),a
        ld ix,circle_x
        call _start_rounding
        ret c
        ld ix,circle_radius
        call _add
        ret c
        ld (circle_x+2),a
        ld a,(circle_quarter)   ; take away r cos (pi/n), which is the last product
        ld b,a
        add a,a
        add a,b
        ld e,a
        ld d,0
        ld ix,circle_sines-3
        add ix,de
        ld a,(circle_x+2)
        ld e,(ix+0)
        ld d,(ix+1)
        sbc hl,de
        sbc a,(ix+2)
        ld c,a
        ex de,hl
        exx
        ld hl,circle_xs         ; a cosine is the sine of a quarter turn later
        ld a,(circle_quarter)
        ld e,a
        ld d,0
        or a
        sbc hl,de
        push hl
        ex de,hl
        call _wave
        pop hl
        ret c
        ld c,a
        ld b,0
        ldir
        exx
        ld de,(circle_y)
        ld a,(circle_y+2)
        ld c,a
        exx
        ld de,circle_ys
; Writes from DE the whole parts of the other set's C.DE plus the radius times each corner's sine.
; Gives A = the corners in a quarter, or carry if one is in doubt.
_wave:  half_wave 0
        half_wave 1
        or a
        ret
; A.HL = (IX) + 1/2, and 1/512 more if there may be doubt, which then shows as H = 0.
_start_rounding:
        ld a,(circle_doubt)
        rrca
        ld l,a
        ld h,$80
        xor a
_add:   ld e,(ix+0)
        ld d,(ix+1)
        add hl,de
        adc a,(ix+2)
        ret
; A.HL = the radius times the fraction at IX, which moves on to the next.
_radius_times:
        ld e,(ix+0)
        ld d,(ix+1)
        inc ix
        inc ix
        ld bc,0
        ld hl,(circle_radius)
        ld a,h
        or l
        jr z,_whole_radius
        ld a,l
        call multiply_word_byte
        ld c,a
        ld a,(circle_radius+1)
        call multiply_word_byte
        ld l,h
        ld h,a
        add hl,bc
        ld b,h
        ld c,l
_whole_radius:
        ld a,(circle_radius+2)
        call multiply_word_byte
        add hl,bc
        adc a,0
        ret
; A.HL = the number at HL; carry unless it is from 0 up to 256.
_fixed_point:
        call num_load
        or a
        jr nz,_floating
        cp h
        ld a,l
        ld l,h
        ret
_floating:
        ld b,a
        ld a,$88
        sub b
        ret c
        ld b,a
        ld a,d
        add a,a
        ret c
        ld l,h
        ld h,e
        scf
        rra
        inc b
        jr _shifted
_shift: srl a
        rr h
        rr l
_shifted:
        djnz _shift
        or a
        ret
_least_radii:                   ; 256 ((n - 4.5)/pi)^2, rounded down, for n = 8, 12 ... 32 sides
        defw 317,1459,3430,6231,9863,14324,19615,65535
_sines:                         ; 65536 sin ((2m+1) pi/n) over a quarter turn, for n = 4, 8 ... 32
        defw 46341
        defw 25080,60547
        defw 16962,46341,63303
        defw 12785,36410,54491,64277
        defw 10252,29753,46341,58393,64729
        defw 8554,25080,39896,51993,60547,64975
        defw 7338,21645,34867,46341,55491,61858,65124
        defw 6424,19024,30893,41576,50660,57798,62714,65220

; circle_x: circle's variables. The first three have three bytes each, lowest first.
circle_x:
        defs 3
circle_y:
        defs 3
circle_radius:
        defs 3
circle_doubt:
        defs 1
circle_quarter:                 ; of the number of sides
        defs 1
circle_count:
        defs 1
circle_next:
        defs 2
circle_sines:                   ; times the radius
        defs 8*3
        defs CIRCLE_CORNERS/4   ; where the first quarter of the sines goes, on the way to circle_xs
circle_xs:
        defs CIRCLE_CORNERS
circle_ys:
        defs CIRCLE_CORNERS
