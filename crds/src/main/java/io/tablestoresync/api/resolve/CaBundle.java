package io.tablestoresync.api.resolve;

import java.io.ByteArrayInputStream;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a DataSource's {@code caBundle}, ignoring indentation, line endings and text between certificates. */
public final class CaBundle {
    static final String FIELD = "spec.caBundle";

    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*+)(-----END CERTIFICATE-----)?");

    private CaBundle() {}

    /** Throws {@link InvalidSpecException}, whose message never contains {@code pem}. */
    public static List<Certificate> parseCertificates(String pem) {
        boolean hasNoKey = !pem.contains("PRIVATE KEY-----");
        SpecAssert.require(FIELD, hasNoKey, "contains a private key; specify only certificates, and rotate that key");
        List<Certificate> certificates = new ArrayList<>();
        for (Matcher block = CERTIFICATE.matcher(pem); block.find(); ) {
            String malformedMessage = "certificate %d is malformed or truncated".formatted(certificates.size() + 1);
            SpecAssert.require(FIELD, block.group(2) != null, malformedMessage);
            try {
                byte[] encoded = Base64.getMimeDecoder().decode(block.group(1));
                certificates.add(
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded)));
            } catch (CertificateException | IllegalArgumentException e) {
                throw new InvalidSpecException(FIELD, malformedMessage);
            }
        }
        SpecAssert.require(
                FIELD,
                !certificates.isEmpty(),
                "must be PEM text with a BEGIN CERTIFICATE line, not a file name or Base64 of that text");
        return certificates;
    }
}
