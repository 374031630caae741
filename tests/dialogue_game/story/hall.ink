VAR wet = false
-> hall

=== hall ===
// A comment is no line.
/* Nor is
   this. */
The hall is dark. # mood: grim
{wet: Your coat drips.|Your coat is dry.}
* Knock[.] twice. # loud
    Nobody comes.
    -> cellar
* {wet} [Dry off] You wait.
    -> END

= cellar
It is {wet: damp} down here.
-> END
