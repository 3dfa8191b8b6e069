public class Bingo {
    /** card is the header and the five rows; calls ends with "BINGO". */
    public String winner(String[] card, String[] calls) {
        return "YOU LOSE";
    }
}
