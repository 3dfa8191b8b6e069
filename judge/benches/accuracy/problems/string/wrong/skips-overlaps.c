// Goes on after the end of an occurrence.
#include <stdio.h>
#include <string.h>

static char text[1001], word[1001];

int main(void) {
    scanf("%1000s %1000s", text, word);
    int count = 0;
    for (char *at = strstr(text, word); at; at = strstr(at + strlen(word), word)) count++;
    printf("%d\n", count);
}
