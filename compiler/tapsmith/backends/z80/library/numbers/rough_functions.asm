; The functions of rough arithmetic, which rough.asm describes. Each reads a table.
;
; A table is of a function that rises from 0 to 1 as x does. It has 129 words: 65536 times the
; function at each 128th, rounded up, with the last wrapping to 0.

ROUGH_DOUBLINGS equ 10          ; of its error that a large argument may cause

; rough_excess: how often to double the error of a function whose error goes by its argument's.
; In: A = the highest exponent that the error allows for.  Out: A.  Changes: AF, B.
rough_excess:
        ld b,a
        ld a,(rough_exponent)
        sub b
        jr c,_allowed
        cp ROUGH_DOUBLINGS+1
        ret c
        call rough_give_up
_allowed:
        xor a
        ret

; rough_fixed: the number in fixed point.
; In: A as for rough_excess.  Out: DEHL, with 8 bits before the point; B = the excess; carry if
; higher bits are lost.  Changes: AF, BC, DE, HL.
rough_fixed:
        call rough_excess
        push af
        ld hl,(rough_value-1)
        ld l,0
        ld de,(rough_value+1)
        ld a,(rough_exponent)
        cpl
        sub 255-135
        jr c,_large
        inc a
        call shift_right
        or a
_placed:
        pop bc
        ld a,(rough_sign_byte)
        bit 7,a
        ret z
        push af
        complement_hl
        ex de,hl
        complement_hl
        ex de,hl
        pop af
        ret
_double:
        add hl,hl
        rl e
        rl d
_large: inc a
        jr nz,_double
        scf
        jr _placed

; rough_cosine: the cosine of the number, which is in whole turns.
; In: A as for rough_excess.  Changes: AF, BC, DE, HL.
rough_cosine:
        ld b,64
        jr rough_sine_from

; rough_sine: the sine of the number, which is in whole turns.
; In: A as for rough_excess.  Changes: AF, BC, DE, HL.
rough_sine:
        ld b,0

; rough_sine_from: the sine of the number and an offset.
; In: A as for rough_excess, B = the offset, in 256ths of a turn.  Changes: AF, BC, DE, HL.
rough_sine_from:
        push bc
        call rough_fixed
        pop af
        ld c,128
        push bc
        add a,e
        ld (rough_sign_byte),a
        add hl,hl
        rla
        add hl,hl
        rla
        ld e,a
        jr nc,_rising
        cpl
        ld e,a
        complement_hl
_rising:
        ld bc,sine_table
        call interpolate
        pop bc
        jp rough_degrade

; rough_arctangent: the number's arctangent, in eighths of a turn.
; In: A as for rough_excess.  Changes: AF, BC, DE, HL.
rough_arctangent:
        call rough_excess
        ld b,a
        ld c,129
        push bc
        call rough_normalised
        call rough_settle
        ld a,(rough_exponent)
        cp 129
        push af
        ld bc,129*256+128       ; from 1 up, it is a right angle less that of the reciprocal
        ld de,0
        ld a,d
        call nc,rough_divide_operand
        ld a,255
        call rough_fixed
        bit 7,d
        jr z,_positive
        complement_hl
        ex de,hl
        complement_hl
        ex de,hl
_positive:
        dec d
        jr nz,_fraction
        ld hl,65535             ; the reciprocal of 1
        ld e,l
_fraction:
        ld bc,arctangent_table
        call interpolate
        srl a
        rr h
        rr l
        ld e,a
        pop af
        jr c,_found
        complement_hl
        ld a,e
        cpl
        ld e,a
_found: ld a,e
        pop bc
        jp rough_degrade

; rough_log2: the number's logarithm to the base 2, which is in doubt unless it is below 32 in size.
; Changes: AF, BC, DE, HL.
rough_log2:
        call rough_positive
        push bc
        add hl,hl
        rla
        ld e,a
        ld bc,logarithm_table
        call interpolate
        pop bc
        ld e,a
        ld a,c
        sub 129                 ; the whole part
        ld (rough_sign_byte),a
        ld d,a
        jr nc,_positive
        complement_hl
        ex de,hl
        complement_hl
        ex de,hl
_positive:
        ld a,d
        cp 32
        call nc,rough_give_up
        rept 3
        add hl,hl
        rl e
        rla
        endm
        ld l,h
        ld h,e
        ld c,133
        jp rough_degrade

; rough_exp2: 2 to the power of the number.
; In: A as for rough_excess.  Changes: AF, BC, DE, HL.
rough_exp2:
        call rough_fixed
        call c,rough_give_up
        ld a,d
        add a,128
        cp ROUGH_MOST
        call nc,rough_give_up
        inc a
        ld c,a
        push bc
        ld bc,power_table
        jr rough_from_table

; rough_root: the number's square root.
; Changes: AF, BC, DE, HL.
rough_root:
        call rough_positive
        add a,a
        ld e,a
        ld a,c
        add a,129
        rra                     ; the exponent's last bit picks the half of the table
        rr e
        ld c,a
        push bc
        ld bc,root_table

; rough_from_table: set the number to one more than a table's value, times a power of two.
; In: EHL and BC as for interpolate; on the stack, BC as for rough_degrade.  Changes: AF, BC, DE, HL.
rough_from_table:
        xor a
        ld (rough_sign_byte),a
        call interpolate
        scf
        rra
        rr h
        rr l
        pop bc
        jp rough_degrade

; interpolate: a function's value, on the line between two entries of its table.
; In: EHL = x, as a fraction; BC = the table.  Out: AHL, as a fraction.  Changes: AF, BC, DE, HL.
interpolate:
        ld a,e
        rra
        rr h
        rr l
        add a,a
        ex de,hl
        ld l,a
        ld h,0
        add hl,bc
        ld c,(hl)
        inc hl
        ld b,(hl)
        push bc
        inc hl
        ld a,(hl)
        sub c
        ld c,a
        inc hl
        ld a,(hl)
        sbc a,b
        ld b,a                  ; BC = the slope, which is below 1024
        ld a,c
        call multiply_word_byte
        ld l,h
        ld h,a
        xor a
        ld c,a
        inc b
        jr _counted
_add:   add hl,de
        adc a,c
_counted:
        djnz _add
        pop de
        ld b,e
        add hl,bc
        adc a,d
        ret

; sine_table: the sine of x right angles.
sine_table:
        defw 0,805,1609,2413,3216,4019,4822,5623,6424,7224,8023,8820,9617,10411,11205
        defw 11996,12786,13574,14360,15143,15924,16703,17480,18254,19025,19793,20558,21320,22079,22834
        defw 23587,24335,25080,25821,26558,27292,28021,28746,29466,30182,30894,31601,32303,33000,33693
        defw 34380,35062,35739,36410,37076,37737,38391,39040,39683,40320,40951,41576,42195,42807,43413
        defw 44012,44604,45190,45769,46341,46907,47465,48016,48559,49096,49625,50147,50661,51167,51666
        defw 52156,52640,53115,53582,54041,54492,54934,55369,55795,56213,56622,57023,57415,57798,58173
        defw 58539,58896,59244,59584,59914,60236,60548,60851,61145,61430,61706,61972,62229,62476,62715
        defw 62943,63163,63372,63572,63763,63944,64116,64277,64429,64572,64704,64827,64940,65044,65137
        defw 65221,65295,65359,65413,65458,65492,65517,65532,0

; logarithm_table: the logarithm of 1+x to the base 2.
logarithm_table:
        defw 0,736,1466,2191,2910,3623,4332,5035,5732,6425,7113,7795,8473,9146,9814
        defw 10478,11137,11791,12441,13086,13727,14364,14996,15625,16249,16869,17485,18097,18705,19309
        defw 19909,20506,21098,21687,22273,22855,23433,24008,24579,25147,25711,26273,26830,27385,27936
        defw 28484,29029,29571,30110,30645,31178,31708,32235,32758,33279,33797,34313,34825,35335,35842
        defw 36346,36848,37347,37843,38337,38828,39316,39802,40286,40767,41246,41722,42196,42668,43137
        defw 43604,44069,44531,44991,45449,45905,46358,46809,47258,47705,48150,48593,49034,49473,49910
        defw 50344,50777,51208,51636,52063,52488,52911,53332,53752,54169,54585,54999,55411,55821,56229
        defw 56636,57041,57444,57845,58245,58643,59040,59434,59828,60219,60609,60997,61384,61769,62153
        defw 62535,62915,63294,63672,64048,64422,64795,65166,0

; power_table: 2^x-1.
power_table:
        defw 0,356,714,1074,1436,1799,2165,2532,2902,3274,3647,4023,4401,4780,5162
        defw 5546,5932,6320,6710,7103,7497,7894,8292,8693,9096,9501,9909,10318,10730,11144
        defw 11561,11979,12400,12824,13249,13677,14107,14539,14974,15411,15851,16293,16737,17184,17633
        defw 18085,18539,18995,19454,19916,20380,20846,21315,21787,22261,22738,23217,23699,24183,24671
        defw 25160,25653,26148,26646,27146,27650,28156,28664,29176,29690,30207,30727,31250,31775,32304
        defw 32835,33369,33906,34446,34989,35535,36084,36635,37190,37748,38309,38873,39440,40010,40583
        defw 41159,41738,42321,42906,43495,44087,44682,45281,45883,46488,47096,47708,48322,48941,49562
        defw 50187,50816,51447,52083,52721,53363,54009,54658,55311,55967,56627,57290,57957,58627,59302
        defw 59979,60661,61346,62035,62728,63424,64125,64829,0

; root_table: one less than the root of 1+2x, or from a half onwards of 4x.
root_table:
        defw 0,511,1017,1519,2017,2512,3004,3492,3976,4457,4935,5409,5881,6349,6814
        defw 7277,7736,8192,8646,9097,9545,9991,10434,10874,11312,11748,12181,12611,13039,13465
        defw 13889,14310,14729,15146,15561,15974,16384,16793,17200,17604,18007,18408,18806,19203,19598
        defw 19991,20383,20773,21160,21547,21931,22314,22695,23075,23452,23829,24203,24576,24948,25318
        defw 25687,26054,26419,26784,27146,27868,28583,29294,29999,30699,31394,32083,32768,33449,34124
        defw 34796,35462,36125,36783,37436,38086,38732,39373,40011,40645,41275,41902,42524,43144,43759
        defw 44372,44981,45586,46188,46788,47383,47976,48566,49152,49736,50317,50895,51470,52042,52611
        defw 53178,53742,54303,54862,55418,55971,56523,57071,57617,58161,58702,59241,59778,60312,60845
        defw 61374,61902,62428,62951,63472,63991,64508,65023,0

; arctangent_table: the arctangent of x, in eighths of a turn.
arctangent_table:
        defw 0,652,1304,1956,2607,3258,3909,4559,5209,5858,6506,7154,7800,8446,9091
        defw 9735,10377,11018,11658,12297,12934,13569,14203,14836,15466,16095,16722,17347,17971,18592
        defw 19211,19828,20442,21055,21665,22273,22878,23481,24081,24679,25274,25867,26457,27044,27628
        defw 28210,28789,29364,29937,30507,31075,31639,32200,32758,33313,33865,34413,34959,35501,36041
        defw 36577,37109,37639,38166,38689,39209,39725,40239,40749,41255,41759,42259,42756,43249,43740
        defw 44227,44710,45191,45668,46141,46612,47079,47543,48003,48461,48915,49365,49813,50257,50698
        defw 51136,51571,52002,52430,52855,53277,53696,54112,54524,54934,55340,55743,56144,56541,56935
        defw 57326,57714,58100,58482,58861,59238,59611,59982,60350,60715,61077,61436,61793,62146,62497
        defw 62846,63191,63534,63875,64212,64547,64879,65209,0
