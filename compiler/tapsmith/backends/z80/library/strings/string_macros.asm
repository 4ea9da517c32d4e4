; Macros for strings, and for comparing bytes.

; Fetches the text of the variable at HL, leaving HL at its fourth byte.
        macro fetch_text
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        endm

; Jumps unless the bytes from DE match those after HL. Leaves HL at the last, which is also in A.
        macro match_bytes,count,otherwise
        rept count
        inc hl
        ld a,(de)
        cp (hl)
        jr nz,otherwise
        inc de
        endm
        endm
