; Macros for the steps of addition, multiplication, division and series.

; In fill_sixteenths, adds the step to the sum in A, the shadow HL and HL, which is then an entry.
        macro next_sixteenth,entry
        add hl,de
        ld (sixteenths+16*(entry)),hl
        exx
        adc hl,de
        ld (sixteenths+16*(entry)+2),hl
        exx
        adc a,c
        ld (sixteenths+16*(entry)+4),a
        endm

; The same for five entries in turn.
        macro five_sixteenths,first
        next_sixteenth first
        next_sixteenth first+1
        next_sixteenth first+2
        next_sixteenth first+3
        next_sixteenth first+4
        endm

; Multiplies a number in memory by another, which has a table of sixteenths if there is room.
        macro times_steady,number,factor,table
        load_number number
        if WITH_SHORT_CUTS
        ld bc,table+FACTOR
        call multiply_by_sixteenths
        else
        ld bc,factor
        call num_multiply
        endif
        endm

; Makes L the place in `sixteenths` for a nibble of a shadow register, plus an offset. Changes A.
        macro find_sixteenth,digits,is_low,offset
        exx
        ld a,digits
        exx
        rept 4*is_low
        add a,a
        endm
        if 1-is_low
        and $f0
        endif
        if offset
        or offset
        endif
        ld l,a
        endm

; Adds the byte at HL to a register, with the carry unless it is the first, and moves L on.
        macro add_from_row,total,carries
        ld a,total
        if carries
        adc a,(hl)
        else
        add a,(hl)
        endif
        ld total,a
        inc l
        endm

; Gives in A the byte at HL plus the carry.
        macro end_row
        ld a,(hl)
        adc a,0
        endm

; Gives in ABCDE the top five bytes of the sum of the multiples for one nibble of each byte of the
; shadow DEHL. H is the page of `sixteenths`. Changes L.
        macro add_nibbles,is_low
        find_sixteenth l,is_low,3
        ld e,(hl)
        inc l
        ld d,(hl)
        find_sixteenth h,is_low,2
        add_from_row e,0
        add_from_row d,1
        end_row
        ld c,a
        find_sixteenth e,is_low,1
        add_from_row e,0
        add_from_row d,1
        add_from_row c,1
        end_row
        ld b,a
        find_sixteenth d,is_low,0
        add_from_row e,0
        add_from_row d,1
        add_from_row c,1
        add_from_row b,1
        end_row
        endm

; A step of sum_series: keeps N in `this`, and makes the next term. Zero if that is the last.
        macro series_term,this,before
        store_number this
        if WITH_SHORT_CUTS
        ld bc,sixteenths+FACTOR
        call multiply_by_sixteenths
        else
        ld bc,series_argument
        call multiply_numbers
        endif
        pair_with before
        flip_sign
        call float_add_any
        ld b,a
        exx
        ld hl,(series_next)
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push de
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        ld (series_next),hl
        pop hl
        push bc
        call float_add_any
        pop bc
        inc c
        dec c
        endm

; For so many low bits of B: adds CDE to AHL if the bit is set, and shifts AHL right.
        macro multiply_bits,count
        rept count
        local _shift
        rr b
        jr nc,_shift
        add hl,de
        adc a,c
_shift:
        rra
        rr h
        rr l
        endm
        endm

; Given HL at the square of A in `squares`, makes HL (A+E)^2 - A^2. Changes A and DE.
        macro subtract_squares
        add a,e
        ld e,a
        ld d,h
        ld a,(de)
        sub (hl)
        inc d
        inc h
        ld h,(hl)
        ld l,a
        ld a,(de)
        sbc a,h
        ld h,a
        endm

; Drops the lowest byte of BCDE plus the five-byte multiple that a shadow register picks from the
; table at page H. The last row pushes the byte that it drops. Changes A and L.
        macro add_multiple,digit,is_last
        exx
        ld a,digit
        exx
        ld l,a
        ld a,e
        add a,(hl)
        if is_last
        push af
        endif
        add_next_page d,e
        add_next_page c,d
        add_next_page b,c
        add_next_page 0,b
        if 1-is_last
        rept 4
        dec h
        endm
        endif
        endm

; Moves HL on by a page, and adds with carry what is there.
        macro add_next_page,addend,result
        inc h
        ld a,addend
        adc a,(hl)
        ld result,a
        endm

; Moves HL on by a byte, and adds with carry what is there to a register. Changes A.
        macro add_next_byte,total
        inc hl
        ld a,total
        adc a,(hl)
        ld total,a
        endm

; Makes the byte after HL the sum of that at HL, another and the carry. Moves HL on by a page.
        macro next_multiple,addend
        ld a,(hl)
        adc a,addend
        inc l
        ld (hl),a
        dec l
        inc h
        endm

; shift_right in line, by A places, which are at least 5 and are in B too. It goes on to `done`, or
; to `near` with fewer than 5 places left in B. Changes C.
        macro shift_far,near,done
        rept 1
        local _again,_six,_seven,_bytes,_more,_beyond
_again:
        sub 8
        jr nc,_bytes
        inc a
        jr z,_seven
        inc a
        jr z,_six
        xor a
        double_into_a
_six:
        double_into_a
_seven:
        double_into_a
        rl l
        ld l,h
        ld h,e
        ld e,d
        ld d,a
        jp done
_bytes:
        ld c,l
        ld l,h
        ld h,e
        ld e,d
        ld d,0
        jr nz,_more
        rl c
        jp done
_more:
        ld b,a
        cp 5
        jp c,near
        cp 25
        jr c,_again
        call shift_right
        jp done
        endm
        endm

; Doubles ADEHL.
        macro double_into_a
        add hl,hl
        rl e
        rl d
        rla
        endm

; In divide_short_byte, notes a 1 in the quotient and finds the next bit. It jumps if that is 0.
        macro after_one,place,if_zero
        set place,b
        add hl,hl
        rla
        sbc hl,de
        sbc a,c
        jr c,if_zero
        endm

; The same after a 0. It jumps if the next bit is 1.
        macro after_zero,if_one
        add hl,hl
        rla
        add hl,de
        adc a,c
        jr c,if_one
        endm

; One bit of a long division by E. A is the remainder, and `digit` turns into the quotient.
        macro divide_bit,digit
        sla digit
        rla
        cp e
        jr c,$+4
        sub e
        inc digit
        endm
